package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"time"
)

// progress follows an apply by its steps: the login, the result of each resource, and the restart.
type progress struct {
	// steps says of each whether it went well, and is closed when the apply ends. Only then may the other fields be read.
	steps chan bool
	// changed holds the ids that were reported as changed.
	changed map[string]bool
	stream  bytes.Buffer
}

// startApply runs the stages itself, since the stream tells of each step as it happens.
func (m *machine) startApply(j *job) (*progress, error) {
	if err := j.write(m); err != nil {
		return nil, err
	}
	resolve := m.sinter("job.yaml", "--sudo")
	resolve.Path += "-resolve"
	resolved, err := resolve.Output()
	if err != nil {
		return nil, fmt.Errorf("sinter-resolve: %w\n%s", err, resolved)
	}
	apply := exec.Command(m.binary + "-apply")
	apply.Dir, apply.Stdin = m.dir, bytes.NewReader(resolved)
	out, err := apply.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p := &progress{steps: make(chan bool, len(j.resources)+2), changed: map[string]bool{}}
	if err := apply.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.steps)
		var line json.RawMessage
		for lines := json.NewDecoder(out); lines.Decode(&line) == nil; {
			p.read(line)
		}
		apply.Wait()
	}()
	return p, nil
}

func (p *progress) read(line []byte) {
	var r struct{ Record, ID, Change, Execution, State string }
	json.Unmarshal(line, &r)
	if r.Record == "result" {
		p.changed[r.ID] = r.Change == "changed"
	}
	fmt.Fprintf(&p.stream, "%.500s\n", line)
	if r.Record == "facts" || r.Record == "result" || r.Record == "handler_result" && r.ID == appHandler {
		p.steps <- r.Execution != "failed" && r.Execution != "indeterminate" && (r.State == "" || r.State == "Succeeded")
	}
}

// moment is a point in an apply: so many steps have been taken, and the emulator has used so much CPU time since.
type moment struct {
	steps int
	delay time.Duration
}

// timetable has, for each step of an apply, the emulator's CPU time since the first.
type timetable []time.Duration

// timeApply applies a job to its end.
func (m *machine) timeApply(j *job) (timetable, error) {
	p, err := m.startApply(j)
	if err != nil {
		return nil, err
	}
	var times timetable
	var start time.Duration
	well := true
	for ok := range p.steps {
		if well = well && ok; times == nil {
			start = m.cpuTime()
		}
		times = append(times, m.cpuTime()-start)
	}
	if !well || len(times) != cap(p.steps) {
		return nil, fmt.Errorf("the apply failed:\n%s", &p.stream)
	}
	return times, nil
}

// at returns the moment at which that share of the work was done.
func (t timetable) at(share float64) moment {
	since := time.Duration(share * float64(t[len(t)-1]))
	last := 0
	for t[last+1] < since {
		last++
	}
	return moment{steps: last + 1, delay: since - t[last]}
}

// cutAt cuts the power at a moment of an apply or, if this one is quicker than the one that was timed, at its next step.
// The job's last handler never ends, so the apply cannot outrun the cut.
func (m *machine) cutAt(j *job, when moment) (*progress, error) {
	j.endless = true
	p, err := m.startApply(j)
	if err != nil {
		return nil, err
	}
	well := true
	for range when.steps {
		well = well && <-p.steps
	}
	for due := m.cpuTime() + when.delay; well && m.cpuTime() < due; {
		select {
		case well = <-p.steps:
			due = 0
		case <-time.After(10 * time.Millisecond):
		}
	}
	m.cutPower()
	for range p.steps {
	}
	if !well {
		return nil, fmt.Errorf("the apply failed before the cut:\n%s", &p.stream)
	}
	return p, nil
}

package progress

import (
	"time"

	"github.com/sinter/sinter/pkg/stream"
)

const (
	firstHeartbeat   = 30 * time.Second
	longestHeartbeat = 300 * time.Second
	milestones       = 10
	// holdLimit is how long target resolution may go on before its lines stop waiting for the run's name.
	holdLimit = 2 * time.Second
)

// plainLines writes lines for a log.
type plainLines struct {
	sink                *sink
	heartbeat, patience alarm

	// expected names a scope whose lines cannot wait for the stream to name it.
	expected string
	// command is that of the open scope. Until there is one, lines are held.
	command string
	held    []string
	scopeAt time.Time

	// stage has no name between stages.
	stage            stage
	stageAt, movedAt time.Time
	milestone        int
}

func (p *plainLines) open(command string) {
	if p.command != "" {
		return
	}
	if p.held == nil {
		p.scopeAt = time.Now()
	}
	p.patience.stop()
	p.command = command
	p.say("run: " + command + " started")
	for _, line := range p.held {
		p.say(line)
	}
	p.held = nil
}

// close writes no line when there is no word.
func (p *plainLines) close(word string) {
	if p.held != nil {
		p.open(p.expected)
	}
	p.heartbeat.stop()
	if p.command != "" && word != "" {
		p.say("run: " + p.command + " " + word + " (" + since(p.scopeAt) + ")")
	}
	p.command, p.stage = "", stage{}
}

func (p *plainLines) hide() {}

func (p *plainLines) pause() func() { return func() {} }

func (p *plainLines) scope() string { return p.command }

func (p *plainLines) update(s stage) {
	if p.command == "" && p.held == nil {
		p.scopeAt = time.Now()
		p.patience.set(holdLimit, func() { p.open(p.expected) })
	}
	if s.movedFrom(p.stage) {
		p.movedAt = time.Now()
	}
	// The start record may have been dropped.
	if s.name != p.stage.name || s.state == stream.ProgressStart {
		p.stageAt, p.milestone = time.Now(), 0
		p.mark(s.name, "start", stage{total: s.total}.count())
	}
	p.stage = s
	elapsed := "(" + since(p.stageAt) + ")"
	switch {
	case s.ending() != "":
		p.mark(s.name, s.ending(), s.count(), elapsed)
		p.heartbeat.stop()
		p.patience.stop()
		p.stage = stage{}
	case s.total != nil && s.done > 0 && s.done < *s.total && s.done*milestones / *s.total > p.milestone:
		p.milestone = s.done * milestones / *s.total
		p.mark(s.name, s.count(), s.remark, elapsed)
	}
}

// mark writes a line that shows progress, which puts the heartbeat back to its first wait.
func (p *plainLines) mark(name string, text ...string) {
	p.say(name + ": " + words(text...))
	p.beatAfter(firstHeartbeat)
}

func (p *plainLines) beatAfter(wait time.Duration) {
	p.heartbeat.set(wait, func() {
		where := words(p.stage.count(), p.stage.remark)
		if p.stage.item != "" {
			where = words(where, "on", p.stage.item)
		}
		if where != "" {
			where += ","
		}
		p.say(words(p.stage.name+":", where, since(p.movedAt), "since last progress"))
		p.beatAfter(min(2*wait, longestHeartbeat))
	})
}

func (p *plainLines) say(line string) {
	if p.command == "" {
		p.held = append(p.held, line)
		return
	}
	p.sink.put("progress: " + line + "\n")
}

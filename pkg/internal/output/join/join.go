// Package join owns the way from the streams of several controllers back to one:
// that of a single controller with all their hosts.
package join

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/sinter/sinter/pkg/stream"
)

// Files yields the records of the joined stream. Whatever is wrong with a share becomes an
// error record, so the rest still get their report. A single file that is not a share
// is yielded as it is, and only then can there be an error.
//
// It holds one record of each file at a time.
func Files(paths []string) iter.Seq2[stream.Line, error] {
	return func(yield func(stream.Line, error) bool) {
		var all []*share
		for _, path := range paths {
			s := open(path)
			defer s.close()
			all = append(all, s)
		}
		if s := all[0]; len(all) == 1 && s.shard == nil && s.head != nil {
			s.passOn(yield)
			return
		}
		j := &joiner{yield: yield, shared: map[[sha256.Size]byte]int{}}
		j.join(all)
	}
}

// joiner writes the joined stream.
type joiner struct {
	yield   func(stream.Line, error) bool
	stopped bool
	// shared counts the records without a host that have gone out, by their content.
	shared map[[sha256.Size]byte]int
	// problems say why the run is not whole.
	problems []string
}

func (j *joiner) join(all []*share) {
	if !refusedAlike(all) {
		all = j.choose(all)
	}
	if len(all) == 0 {
		j.write(stream.Begin{Version: stream.Version})
	}
	for _, s := range all {
		for _, line := range s.head {
			j.copy(s, line)
		}
	}
	j.mergeRequests(all)
	if refusedAlike(all) && j.problems == nil {
		for _, refusal := range all[0].refusals {
			j.write(refusal)
		}
	} else {
		j.appendResults(all)
	}
	for _, problem := range j.problems {
		j.write(stream.Error{Failure: stream.Failure{Class: stream.ClassIndeterminate, Message: problem}})
	}
	j.write(stream.End{})
}

// mergeRequests puts the shares' executions back in order: by recipe, then by host.
// It leaves each share at its run record.
func (j *joiner) mergeRequests(shares []*share) {
	waiting := slices.Clone(shares)
	for !j.stopped {
		waiting = slices.DeleteFunc(waiting, func(s *share) bool { return s.next.Kind != stream.KindTarget })
		if len(waiting) == 0 {
			return
		}
		s := slices.MinFunc(waiting, func(a, b *share) int {
			return cmp.Or(cmp.Compare(a.recipes[a.next.Recipe], b.recipes[b.next.Recipe]), cmp.Compare(a.next.Host, b.next.Host))
		})
		for first := true; s.err == nil && s.next.Kind != stream.KindRun && (first || s.next.Kind != stream.KindTarget); first = false {
			j.copy(s, s.next)
			s.advance()
		}
	}
}

// appendResults gives one run record, and then what each share's host stage wrote.
func (j *joiner) appendResults(shares []*share) {
	shares, run := j.chooseRun(shares)
	if len(shares) > 0 {
		j.write(run)
	}
	for _, s := range shares {
		s.running = true
		for s.advance(); s.err == nil && !j.stopped; s.advance() {
			j.copy(s, s.next)
		}
		if !errors.Is(s.err, io.EOF) {
			j.complain("%s %s", s, s.fault())
		}
	}
}

// copy passes on a record of a share. One that all shares have goes out once.
func (j *joiner) copy(s *share, line stream.Line) {
	switch line.Kind {
	case stream.KindShard, stream.KindProgress, stream.KindEnd:
		return
	case stream.KindError:
		if !s.running {
			return // it is among the share's refusals
		}
	}
	if line.Host == "" {
		key := sha256.Sum256(line.JSON)
		if line.Kind == stream.KindBegin || line.Kind == stream.KindInvocation {
			key = sha256.Sum256([]byte(line.Kind)) // a stream has one, whatever it says of its controller
		}
		if s.shared[key]++; s.shared[key] <= j.shared[key] {
			return
		}
		j.shared[key]++
	}
	j.stopped = j.stopped || !j.yield(line, nil)
}

func (j *joiner) write(record stream.Record) {
	var text bytes.Buffer
	err := stream.NewWriter(&text).Write(record)
	j.stopped = j.stopped || !j.yield(stream.Line{Kind: record.Kind(), JSON: bytes.TrimSpace(text.Bytes())}, err)
}

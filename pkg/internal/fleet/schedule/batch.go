package schedule

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/sinter/sinter/pkg/stream"
)

// batch is some hosts, and all their executions in the order of the stream.
type batch struct {
	hosts      []string
	executions []*execution
}

// hostNames lists the hosts in the order in which the stream first names them.
func (r *request) hostNames() []string {
	var names []string
	seen := map[string]bool{}
	for _, e := range r.executions {
		if !seen[e.target.Host] {
			seen[e.target.Host], names = true, append(names, e.target.Host)
		}
	}
	return names
}

// cutBatches does nothing without --batch.
func (s *stage) cutBatches() error {
	hosts := s.hostNames()
	sizes, err := s.Sizes(len(hosts))
	if sizes == nil {
		return err
	}
	batchOf := map[string]*batch{}
	for len(hosts) > 0 {
		size := min(sizes[min(len(s.batches), len(sizes)-1)], len(hosts))
		b := &batch{hosts: hosts[:size]}
		for _, name := range b.hosts {
			batchOf[name] = b
		}
		s.batches, hosts = append(s.batches, b), hosts[size:]
	}
	for _, e := range s.executions {
		b := batchOf[e.target.Host]
		b.executions = append(b.executions, e)
	}
	return nil
}

// roll takes each batch through all its recipes, between the user's two commands.
func (s *schedule) roll(ctx context.Context) {
	for i, b := range s.batches {
		if s.stopped == "" && s.out.emit(stream.Batch{Number: i + 1, Count: len(s.batches), Hosts: b.hosts}) != nil {
			return
		}
		begun := s.stopped == "" && s.batchCommand("--before-batch", s.BeforeBatch, i, b.hosts)
		s.runAll(ctx, b.executions)
		if !begun || s.out.err() != nil {
			continue
		}
		// Under --max-failures the roll-out goes on, and must not leave sound hosts out of service.
		var sound, left []string
		for _, name := range b.hosts {
			if s.stopped == "" && s.hosts[name].failure == nil {
				sound = append(sound, name)
			} else {
				left = append(left, name)
			}
		}
		if left != nil && s.AfterBatch != "" {
			s.out.emit(stream.Warning{Message: fmt.Sprintf("--after-batch was not run for %s, after a failure in batch %d of %d", strings.Join(left, ", "), i+1, len(s.batches))})
		}
		if sound != nil {
			s.batchCommand("--after-batch", s.AfterBatch, i, sound)
		}
	}
}

// batchCommand runs one of the user's commands, and stops the roll-out unless it succeeds.
// What the command prints may be sensitive, so it goes to standard error and not into the stream.
func (s *schedule) batchCommand(option, command string, index int, hosts []string) (succeeded bool) {
	if command == "" {
		return true
	}
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Env = append(os.Environ(), "SINTER_HOSTS="+strings.Join(hosts, ","))
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	err := cmd.Run()
	if err == nil {
		return true
	}
	s.stopped = fmt.Sprintf("%s failed for batch %d of %d", option, index+1, len(s.batches))
	failure := stream.Failure{Class: stream.ClassApply, Message: fmt.Sprintf("%s (%s): %v, so the roll-out has stopped", s.stopped, strings.Join(hosts, ", "), err)}
	s.out.emit(stream.Error{Failure: failure})
	s.noteFailure(failure)
	return false
}

package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/usage"
)

// pipeline is resolve | through… | host | render, or the same from a saved stream.
// The stream passes through the umbrella only where that must check or save it.
type pipeline struct {
	// One of resolve and saved is the source.
	resolve *stage
	saved   *saved
	through []string
	// host is nil for validate.
	host *stage
	// out names a file for a copy of what render reads.
	out    string
	render *stage
}

func (p *pipeline) stages() []*stage {
	// The host stage is last, so it is released only when the others are known to be right.
	return slices.DeleteFunc([]*stage{p.resolve, p.render, p.host}, func(s *stage) bool { return s == nil })
}

// run returns the exit code, or an error if the pipeline could not be started.
func (p *pipeline) run() (int, error) {
	for _, s := range p.stages() {
		defer s.stop()
	}
	gate, copier, err := p.start()
	if err != nil {
		return 0, err
	}
	for _, s := range p.stages() {
		if err := s.line.Release(); err != nil {
			return 0, err
		}
	}
	copied := make(chan error, 1)
	go func() { copied <- copier.run() }()
	gate.run()

	code := p.wait()
	if err := <-copied; err != nil {
		usage.Complain(err)
		code = exit.Worst(code, exit.Invalid)
	}
	return code, nil
}

// start starts the stages, joined by pipes. The gate and the copier are nil where not needed.
func (p *pipeline) start() (g *gate, c *copier, err error) {
	// next is the reading end of what has been joined so far.
	var next *os.File
	if p.saved != nil {
		next, err = p.saved.open()
	} else {
		next, err = pipeFrom(func(out *os.File) error { return p.resolve.start(os.Stdin, out) })
	}
	if err != nil {
		return nil, nil, err
	}
	if p.saved != nil || len(p.through) > 0 {
		g = &gate{in: next, resolve: p.resolve, saved: p.saved, through: p.through}
		if next, g.out, err = os.Pipe(); err != nil {
			return nil, nil, err
		}
	}
	if p.host != nil {
		in := next
		defer in.Close()
		if next, err = pipeFrom(func(out *os.File) error { return p.host.start(in, out) }); err != nil {
			return nil, nil, err
		}
	}
	if p.out != "" {
		c = &copier{in: next}
		if c.plan, err = createPlan(p.out); err != nil {
			return nil, nil, err
		}
		if next, c.out, err = os.Pipe(); err != nil {
			return nil, nil, err
		}
	}
	defer next.Close()
	return g, c, p.render.start(next, os.Stdout)
}

// pipeFrom has start begin a process that writes to a new pipe, and returns the other end.
func pipeFrom(start func(out *os.File) error) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if err := start(w); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// wait returns the exit code. Render's stands, since it has seen how far the
// stream got. Without it, nobody knows what became of the hosts.
func (p *pipeline) wait() int {
	rendered := wait(p.render.cmd)
	code := rendered.code
	if !exit.IsCode(code) {
		code = exit.Indeterminate
		if p.host == nil {
			code = exit.Invalid
		}
		if !rendered.lostReader() {
			usage.Complain(fmt.Errorf("%s %v, so the report is incomplete (run a plan to see where the hosts stand)", p.render.program(), rendered))
		}
	}
	if p.host != nil {
		// Once its output is closed it starts nothing new, but it finishes the step at hand.
		if end := wait(p.host.cmd); !end.ok() && code == exit.OK {
			usage.Complain(fmt.Errorf("%s %v after its report", p.host.program(), end))
			code = exit.Indeterminate
		}
	}
	return code
}

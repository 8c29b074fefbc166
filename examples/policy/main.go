// Command policy is a custom step that rejects a plan which removes a package.
// It stands between the plan and its apply:
//
//	sinter plan site.yaml --host web01 --sudo --out plan.ndjson
//	go run ./examples/policy <plan.ndjson | sinter-apply | sinter-render
//
// It judges the recipe's package resources. What a command does, or what the
// package manager removes to make way for another package, is not in a plan.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/sinter/sinter/pkg/stream"
)

func main() {
	if err := filter(os.Stdin, os.Stdout); err != nil {
		// The end record has not been passed on, so the next stage refuses the stream too.
		fmt.Fprintln(os.Stderr, "policy:", err)
		os.Exit(2)
	}
}

// filter copies a stream, and adds an error record before each record that the policy objects to.
func filter(r io.Reader, w io.Writer) error {
	in, out := stream.NewReader(r), stream.NewWriter(w)
	p := policy{removals: map[resource]bool{}}
	for {
		line, err := in.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		objection, err := p.judge(line)
		if err == nil && objection != "" {
			err = out.Write(stream.Error{Failure: stream.Failure{Class: stream.ClassPlan, Message: "policy: " + objection}})
		}
		if err != nil {
			return err
		}
		if err := out.Copy(line); err != nil {
			return err
		}
	}
}

type policy struct {
	// removals holds the package resources that are not plainly "present". A
	// state that is an expression, or is sensitive, might turn out to be "absent".
	removals map[resource]bool
	// settled says that the stream is a plan, or is refused already.
	settled bool
}

type resource struct {
	stream.Execution
	id   string
	item int
}

func identify(e stream.Execution, id string, loopIndex *int) resource {
	if loopIndex == nil {
		return resource{e, id, -1}
	}
	return resource{e, id, *loopIndex}
}

func (p *policy) judge(line stream.Line) (objection string, err error) {
	switch line.Kind {
	case stream.KindResource:
		var r stream.Resource
		if err := line.Decode(&r); err != nil || r.Type != "package" {
			return "", err
		}
		var with struct{ State string }
		if json.Unmarshal(r.With, &with) != nil || with.State != "present" {
			p.removals[identify(r.Execution, r.ID, r.LoopIndex)] = true
		}
	case stream.KindRun:
		var run stream.Run
		err = line.Decode(&run)
		p.settled = p.settled || run.Mode == stream.ModePlan
	case stream.KindError:
		p.settled = true
	case stream.KindResult:
		var r stream.Result
		err = line.Decode(&r)
		if p.removals[identify(r.Execution, r.ID, r.LoopIndex)] && (r.Change != stream.ChangeNone || r.Unknown) {
			objection = fmt.Sprintf("%s may remove a package from %s", r.ID, r.Host)
		}
	case stream.KindEnd:
		if !p.settled {
			objection = "this is not a plan: put the step after sinter-observe"
		}
	}
	return objection, err
}

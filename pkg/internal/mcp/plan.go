package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/capture/unmanaged"
	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/fleet/resolver"
	"github.com/sinter/sinter/pkg/internal/output/contract"
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/transport"
	"github.com/sinter/sinter/pkg/stream"
)

type offlineRequest struct {
	manifest
	Target string   `json:"target,omitempty" jsonschema:"A preset: debian12, ubuntu2404, ubuntu2604, rocky9 or rocky10."`
	Sudo   bool     `json:"sudo,omitempty" jsonschema:"Whether the apply would use --sudo. Without it the note says what the plan takes for granted."`
	Facts  platform `json:"facts,omitzero" jsonschema:"Facts in place of a preset, or to replace some of a preset's."`
}

const (
	offlineNote = "No host was contacted. This plan is for an imagined host on which nothing that the recipe names exists yet."
	noSudoNote  = " Without sudo it assumes that the login may make these changes, which for packages, accounts and services means root."
)

func planOffline(_ context.Context, in offlineRequest) (json.RawMessage, error) {
	f, err := offlineFacts(in.Target, in.Facts)
	if err != nil {
		return nil, err
	}
	o, err := newObservation(in.manifest, stream.Run{Mode: stream.ModePlan}, target{name: "offline", sudo: in.Sudo})
	if err != nil {
		return nil, err
	}
	outcome := engine.PlanOffline(o.job, f)
	if outcome.Error != nil {
		return nil, errors.New(outcome.Error.Message)
	}
	plan, err := o.document(outcome)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(plan, &fields); err != nil {
		return nil, err
	}
	note := offlineNote
	if !in.Sudo {
		note += noSudoNote
	}
	fields["offline"], fields["note"] = json.RawMessage("true"), json.RawMessage(strconv.Quote(note))
	return json.Marshal(fields)
}

type hostRequest struct {
	manifest
	Target string `json:"target" jsonschema:"One of the names that sinter_list_targets gives."`
}

func (all targets) plan(ctx context.Context, in hostRequest) (json.RawMessage, error) {
	return all.observe(ctx, in, stream.Run{Mode: stream.ModePlan})
}

type auditRequest struct {
	hostRequest
	Unmanaged string `json:"unmanaged,omitempty" jsonschema:"Give list to also get what is on the host but not in the recipe, or drift to count that as drift too."`
}

func (all targets) audit(ctx context.Context, in auditRequest) (json.RawMessage, error) {
	if !slices.Contains([]string{"", "list", "drift"}, in.Unmanaged) {
		return nil, fmt.Errorf("cannot use unmanaged %q: give list or drift", in.Unmanaged)
	}
	return all.observe(ctx, in.hostRequest, stream.Run{Mode: stream.ModeAudit, Unmanaged: in.Unmanaged})
}

func (all targets) observe(ctx context.Context, in hostRequest, run stream.Run) (json.RawMessage, error) {
	t, err := all.find(in.Target)
	if err != nil {
		return nil, err
	}
	o, err := newObservation(in.manifest, run, t)
	if err != nil {
		return nil, err
	}
	v := newPrivacyFilter(t.ssh)
	o.filter = v.record
	var fault transport.Fault
	var outcome stream.Outcome
	if ctx = transport.NoteFault(ctx, &fault); run.Mode == stream.ModeAudit {
		outcome = engine.Audit(ctx, o.job)
	} else {
		outcome = engine.Plan(ctx, o.job)
	}
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("the call was cancelled")
	case fault != "":
		// A connection's own error may name resolvers, sockets and files that the privacy filter does not know.
		return nil, fmt.Errorf("cannot %s %s: %s (whoever runs this server can see why by running sinter plan on that host)", run.Mode, t.name, fault)
	case outcome.Error != nil:
		return nil, fmt.Errorf("cannot %s %s: %s", run.Mode, t.name, v.text(outcome.Error.Message))
	}
	return o.document(outcome)
}

// observation gathers the stream that a host stage would write for one job.
type observation struct {
	job     engine.Job
	records []stream.Record
	filter  func(stream.Record) stream.Record
}

func newObservation(m manifest, run stream.Run, t target) (*observation, error) {
	l, err := m.load(t.name)
	if err != nil {
		return nil, err
	}
	// An expression could disguise an address, and so get it past the privacy filter.
	if t.ssh != nil && slices.ContainsFunc(l.program.Facts, facts.TellsAddress) {
		return nil, errors.New("recipe text cannot read a target's fqdn, ipv4, ipv6 or interfaces, or facts as a whole: its address is private (run sinter facts from the command line)")
	}
	execution := stream.Execution{Recipe: recipeName, Host: t.name}
	described := stream.Target{Execution: execution, Path: m.fileName(), RunID: resolver.NewRunID(), Sudo: t.sudo}
	o := &observation{
		records: []stream.Record{stream.Begin{Version: stream.Version}, described, run, stream.Start{Execution: execution}},
		filter:  func(r stream.Record) stream.Record { return r },
	}
	for _, w := range l.warnings {
		o.records = append(o.records, stream.Warning{Message: w.Message, Line: w.At.Line, Column: w.At.Column})
	}
	// Only the engine is told how to reach the host. The report cannot show what it never saw.
	described.SSH = t.ssh
	o.job = engine.Job{Target: described, Program: l.program, HideContent: true, Emit: o.emit}
	if run.Unmanaged != "" {
		declared := unmanaged.New()
		declared.Expect(l.program)
		o.job.Unmanaged = &engine.Unmanaged{Lister: declared, IsLast: true, IsDrift: run.Unmanaged == "drift"}
	}
	return o, nil
}

func (o *observation) emit(r stream.Record) error {
	if r.Kind() != stream.KindProgress {
		o.records = append(o.records, o.filter(r))
	}
	return nil
}

// document returns what `--format json` prints.
func (o *observation) document(outcome stream.Outcome) (json.RawMessage, error) {
	outcome.Execution = o.job.Target.Execution
	var text bytes.Buffer
	w := stream.NewWriter(&text)
	for _, r := range append(o.records, o.filter(outcome), stream.End{}) {
		if err := w.Write(r); err != nil {
			return nil, err
		}
	}
	return contract.Document(&text)
}

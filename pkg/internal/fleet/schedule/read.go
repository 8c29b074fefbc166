package schedule

import (
	"errors"
	"fmt"
	"io"

	"github.com/sinter/sinter/pkg/internal/fleet/inventory"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/feature"
	"github.com/sinter/sinter/pkg/stream"
)

// journalVersion is the version of the journals that this program writes and reads.
const journalVersion = 1

// request is what the input asks for.
type request struct {
	spool      spool
	nearMisses nearMisses
	// executions are in the order of their target records.
	executions []*execution
	byName     map[stream.Execution]*execution
	invocation *stream.Invocation
	inventory  sharedInventory
	// shard is set for one share of a run, which may have no host.
	shard *stream.Shard
	// command is set if the targets are to run that, and no recipe.
	command *stream.Command
	// earlier is the run of the host stage that wrote the input, if one did.
	earlier                *stream.Run
	isJournal, isValidated bool
	// isPublic says that the run, or the one that the input is the journal of, knows nothing sensitive.
	isPublic bool
}

// execution is the little that stays in memory of one recipe on one host.
type execution struct {
	target stream.Target
	// records describe the work. results and outcome are an earlier host stage's.
	records, results []span
	outcome          *stream.Outcome
	// program is kept from the check only for the execution that runs first.
	program *model.Program
	// fetches says that it has a download or a commit.
	fetches bool
}

// read takes in the whole input, and passes on what is not an earlier host stage's.
func (s *stage) read(in io.Reader) error {
	s.byName = map[stream.Execution]*execution{}
	defer s.out.flush()
	records := stream.NewReader(flushingReader{in, s.out})
	for begun := false; ; begun = true {
		line, err := records.Next()
		if err == nil {
			err = s.take(line)
		} else if !begun {
			s.out.emit(stream.Begin{Version: stream.Version})
		}
		switch {
		case err == nil:
		case err == io.EOF:
			return s.spool.seal()
		case errors.Is(err, stream.ErrCut) && s.earlier != nil:
			return exit.Errorf(stream.ClassIndeterminate, "%w; this stage contacted no host", err)
		default:
			return err
		}
	}
}

func (s *stage) take(l stream.Line) error {
	var err error
	switch l.Kind {
	case stream.KindEnd, stream.KindBatch, stream.KindOutput, stream.KindStart, stream.KindFacts, stream.KindFactValues, stream.KindBackupResult,
		stream.KindAttempt, stream.KindReload, stream.KindHandlerResult, stream.KindReverted, stream.KindUnmanaged:
		return nil
	case stream.KindRun, stream.KindResult, stream.KindOutcome:
		return s.takeEarlier(l)
	case stream.KindProgress:
		if s.earlier != nil || l.Host != "" {
			return nil
		}
	case stream.KindWarning:
		if s.earlier != nil {
			return nil
		}
	case stream.KindBegin:
		var begin stream.Begin
		if err = l.Decode(&begin); err == nil {
			if err = feature.Check(begin.Requires); err != nil {
				// The next stage should get as far as the refusal.
				s.out.emit(stream.Begin{Version: stream.Version})
			}
		}
	case stream.KindError:
		var refusal stream.Error
		if err = l.Decode(&refusal); err == nil {
			s.noteFailure(refusal.Failure)
		}
	case stream.KindInvocation:
		s.invocation = new(stream.Invocation)
		if err = l.Decode(s.invocation); s.invocation.InventoryFrom != nil {
			inventory.Hold(&s.store.Documents, *s.invocation.InventoryFrom)
		}
	case stream.KindInventory:
		err = s.inventory.take(l)
	case stream.KindShard:
		s.shard = new(stream.Shard)
		err = l.Decode(s.shard)
	case stream.KindCommand:
		err = s.takeCommand(l)
	case stream.KindValidated:
		s.isValidated = true
	case stream.KindJournal:
		err = s.takeJournal(l)
	case stream.KindTarget:
		err = s.takeTarget(l)
	case stream.KindVars, stream.KindBackup, stream.KindResource, stream.KindHandler, stream.KindFiles, stream.KindPartial, stream.KindIgnore:
		e := s.byName[l.Execution]
		if e == nil && (l.Kind == stream.KindFiles || l.Kind == stream.KindIgnore) {
			break // a step that does not know this kind has dropped the rest of the execution
		}
		if e == nil {
			return fmt.Errorf("stream line %d is a %s record for %q, which has no target record before it: keep or drop all of an execution's records, and give an added one their recipe and host", l.Number, l.Kind, label(l.Execution))
		}
		e.records, err = s.spool.add(e.records, l)
	}
	if err == nil {
		s.out.pass(l)
		for _, warning := range s.nearMisses.in(l) {
			s.out.flush()
			s.out.emit(warning)
		}
	}
	return err
}

func (r *request) takeTarget(l stream.Line) error {
	e := new(execution)
	if err := l.Decode(&e.target); err != nil {
		return err
	}
	if err := checkTarget(e.target); err != nil {
		return fmt.Errorf("stream line %d is not a valid target record: %w", l.Number, err)
	}
	if r.byName[l.Execution] != nil {
		return fmt.Errorf("stream line %d is a second target record for %s: give each execution its own recipe and host", l.Number, label(l.Execution))
	}
	r.byName[l.Execution] = e
	r.executions = append(r.executions, e)
	return nil
}

func (r *request) takeJournal(l stream.Line) error {
	var journal stream.Journal
	if err := l.Decode(&journal); err != nil {
		return err
	}
	if journal.Version != journalVersion {
		return fmt.Errorf("the journal has version %d and this program reads version %d: revert with the release that wrote it", journal.Version, journalVersion)
	}
	r.isJournal, r.isPublic = true, journal.Public
	return nil
}

// takeEarlier keeps what an apply needs of a plan.
func (s *stage) takeEarlier(l stream.Line) (err error) {
	e := s.byName[l.Execution]
	switch {
	case l.Kind == stream.KindRun && s.earlier != nil:
		return fmt.Errorf("stream line %d is a second run record: pass on one stream at a time", l.Number)
	case l.Kind == stream.KindRun:
		s.earlier = new(stream.Run)
		return l.Decode(s.earlier)
	case e == nil:
	case l.Kind == stream.KindOutcome && e.outcome != nil:
		return fmt.Errorf("stream line %d is a second outcome for %s: pass on one stream at a time", l.Number, label(l.Execution))
	case l.Kind == stream.KindOutcome:
		e.outcome = new(stream.Outcome)
		return l.Decode(e.outcome)
	case s.appliesPlan():
		if err = l.Decode(new(stream.Result)); err == nil {
			e.results, err = s.spool.add(e.results, l)
		}
	}
	return err
}

func (s *stage) appliesPlan() bool {
	return s.Mode == stream.ModeApply && !s.Revert && s.earlier != nil && s.earlier.Mode == stream.ModePlan
}

package memory

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// session is one login. It implements [target.Link] and [target.Changer], by the rules of the scripts in package change.
type session struct {
	*Host
	mask   func(string) string
	behind func()
	// halted says that an edit has failed since the last Finish.
	halted bool
	lost   error
}

func (s *session) Err() error         { return s.lost }
func (s *session) Close()             {}
func (s *session) Tidy([]string)      {}
func (s *session) Behind(send func()) { s.behind = send }

func (s *session) Run(cmd change.Command) (out change.Output, err error) {
	if s.lost != nil {
		return out, change.Untouched(s.lost)
	}
	if s.Program != nil {
		out, err = s.Program(cmd)
	}
	if out.Mask = s.mask; errors.Is(err, shell.ErrLost) {
		s.lost = err
	}
	if s.behind != nil {
		s.behind()
	}
	return out, err
}

func (s *session) Tool(cmd change.Command, _ string) (change.Output, error) { return s.Run(cmd) }

func (s *session) Check(cmds []change.Command, untilFailure bool) (verdicts []change.Verdict) {
	s.Batches++
	for _, cmd := range cmds {
		out, err := s.Run(cmd)
		if verdicts = append(verdicts, change.Verdict{Code: out.Code, Err: err}); untilFailure && (err != nil || out.Code != 0) {
			break
		}
	}
	return verdicts
}

func (s *session) Call(_ string, r shell.Request) func() (shell.Reply, error) {
	reply, understood := s.Reply(r)
	return func() (shell.Reply, error) {
		if !understood {
			return reply, change.Untouched(fmt.Errorf("a host in memory has no function %s", r.Function))
		}
		return reply, nil
	}
}

func (s *session) Send(e *change.Edit, ledger change.Ledger) func() error {
	err := s.edit(e, ledger)
	s.halted = s.halted || err != nil
	return func() error { return err }
}

func (s *session) edit(e *change.Edit, ledger change.Ledger) error {
	now, content := s.Entry(e.Old.Path)
	if s.lost != nil {
		return s.lost
	} else if s.halted {
		return change.ErrSkipped
	}
	if s.Fault != nil {
		if err := s.Fault(e); errors.Is(err, shell.ErrLost) {
			s.lost = err
			return err
		} else if err != nil {
			return change.Untouched(err)
		}
	}
	switch parent, _ := s.Entry(e.Old.Dir()); {
	case parent.Type != host.Directory, now.Stamp != e.Old.Stamp:
		return change.Untouched(change.ErrMoved)
	case now.Type == host.Directory && !e.New.Exists() && !e.Tree && len(s.Names(now.Path)) > 0:
		return change.Untouched(fmt.Errorf("cannot remove %s: it is not empty", now.Path))
	}
	if s.Note(ledger); ledger.Undo != "" && now.Type == host.File && !e.MetadataOnly() {
		saved := now
		saved.Path = path.Join(StateDir, ledger.Undo+change.SavedSuffix)
		s.put(saved, content)
	}
	switch {
	case !e.New.Exists():
		s.Remove(now.Path)
		return nil
	case e.Content != nil:
		content = e.Content.Held()
	case e.Saved != "":
		_, content = s.Entry(e.Saved)
	}
	s.put(e.New, content)
	return nil
}

func (s *session) Finish() func() error {
	s.halted = false
	return s.Err
}

func (s *session) Note(l change.Ledger) (incurred []string, err error) {
	if s.lost != nil {
		return nil, change.Untouched(s.lost)
	}
	if l.Undo != "" {
		s.Write(path.Join(StateDir, l.Undo), string(l.Record))
	}
	for _, debt := range l.Debts {
		if !slices.Contains(s.Debts(), debt) {
			s.Write(path.Join(StateDir, host.DebtDir, debt), "")
			incurred = append(incurred, debt)
		}
	}
	return incurred, nil
}

func (s *session) Pay(debts ...string) error {
	for _, debt := range debts {
		s.Discard(path.Join(host.DebtDir, debt))
	}
	return s.lost
}

func (s *session) Discard(paths ...string) error {
	for _, p := range paths {
		if s.lost == nil {
			s.Remove(path.Join(StateDir, p))
		}
	}
	return s.lost
}

func (s *session) Recall(runID string, _ int) (records []shell.Part, err error) {
	if slices.Contains(strings.Fields(s.Read(StateDir+"/pruned")), runID) {
		return nil, change.ErrPruned
	}
	dir := path.Join(StateDir, change.UndoDir(runID))
	for _, name := range s.Names(dir) {
		if !strings.HasSuffix(name, change.SavedSuffix) {
			records = append(records, shell.Part{Label: name, Data: []byte(s.Read(path.Join(dir, name)))})
		}
	}
	return records, s.lost
}

// Prune takes the runs whose ids sort last for the newest.
func (s *session) Prune(keep int) error {
	runs := s.Names(path.Join(StateDir, change.UndoDir("")))
	for _, run := range runs[:max(0, len(runs)-keep)] {
		s.Write(StateDir+"/pruned", s.Read(StateDir+"/pruned")+run+"\n")
		s.Discard(change.UndoDir(run))
	}
	return s.lost
}

func (s *session) BeginBackup(runID string) (string, error) {
	return path.Join(StateDir, "backups", runID), s.lost
}

func (s *session) CopyToBackup(dir, declared string, e host.Entry) (string, error) {
	destination := path.Join(dir, declared)
	s.mkdirAll(path.Dir(destination))
	for _, p := range append([]string{e.Path}, s.Below(e.Path)...) {
		copied, content := s.Entry(p)
		copied.Path = destination + strings.TrimPrefix(p, e.Path)
		s.put(copied, content)
	}
	return destination, s.lost
}

func (s *session) EndBackup(string) error { return s.lost }

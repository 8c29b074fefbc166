package change

import (
	"fmt"

	"github.com/sinter/sinter/pkg/internal/target/host"
)

// EditUndo is the [Undo] of an [Edit]. It holds names as bytes, because a path need not be UTF-8.
type EditUndo struct {
	Path []byte    `json:"path"`
	Old  undoEntry `json:"old"`
	New  undoEntry `json:"new"`
	// Adjusts says that only owner, group or mode changed.
	Adjusts bool `json:"adjusts,omitempty"`
	// Tree says that what was removed is gone for good.
	Tree bool `json:"tree,omitempty"`
}

type undoEntry struct {
	Type host.Type `json:"type"`
	host.Metadata
	Digest string `json:"digest,omitempty"`
	Target []byte `json:"target,omitempty"`
	// AtMost says that the host may have given fewer permissions than Mode, by a default ACL.
	AtMost bool `json:"at_most,omitempty"`
}

func (u undoEntry) describes(e host.Entry) bool {
	if u.AtMost && e.Mode&^u.Mode == 0 {
		e.Mode = u.Mode
	}
	return u.Type == e.Type && (!e.Exists() || u.Metadata == e.Metadata && string(u.Target) == e.Target && (u.Digest == "" || u.Digest == e.Digest))
}

// Undo says how to take the edit back.
func (e *Edit) Undo() Undo {
	keep := func(e host.Entry, atMost bool) undoEntry {
		return undoEntry{e.Type, e.Metadata, e.Digest, []byte(e.Target), atMost}
	}
	return &EditUndo{[]byte(e.Old.Path), keep(e.Old, false), keep(e.New, e.DefaultMode), e.MetadataOnly(), e.Tree}
}

// Irreversible is the error of an [Undo] whose step can never be taken back. It names the step.
type Irreversible string

func (step Irreversible) Error() string { return string(step) + " cannot be undone" }

// Traits implements [Undo].
func (u *EditUndo) Traits() UndoTraits {
	return UndoTraits{Name: "edit", Thing: host.Thing{Class: host.PathClass, Name: string(u.Path)}}
}

// Observe implements [Undo].
func (u *EditUndo) Observe(q *host.Query, r Revert) {
	if u.Adjusts || u.Tree {
		q.Entry(string(u.Path))
		return
	}
	q.Digest(string(u.Path))
	q.Digest(r.Saved)
}

// Reverse implements [Undo].
func (u *EditUndo) Reverse(s *host.State, r Revert) (Reversal, error) {
	if u.Tree {
		return Reversal{}, Irreversible("the removal of a tree")
	}
	reversal, err := u.reverse(s, r)
	if err != nil {
		return Reversal{}, fmt.Errorf("cannot revert %s: %w", u.Path, err)
	}
	return reversal, nil
}

func (u *EditUndo) reverse(s *host.State, r Revert) (reversal Reversal, err error) {
	p, was, left := string(u.Path), u.Old, u.New
	locate := s.LocateFile
	if u.Adjusts {
		locate, was.Digest, left.Digest = s.Locate, "", ""
	}
	place, err := locate(p)
	if err != nil {
		return reversal, err
	}
	back := &Edit{Old: place.Entry, Exposed: place.Exposed, New: host.Entry{Path: p, Type: was.Type, Metadata: was.Metadata, Target: string(was.Target)}}
	kept := ""
	if was.Type == host.File && !u.Adjusts {
		saved, err := s.LocateFile(r.Saved)
		if err != nil {
			return reversal, err
		}
		if saved.Type != host.File {
			return reversal, fmt.Errorf("its former content is no longer in %s", r.Saved)
		}
		back.Saved, was.Digest, kept = saved.Path, saved.Digest, "its former content stays in "+saved.Path+"; "
	}
	if was.describes(place.Entry) {
		return reversal, nil
	}
	if err := u.obstacle(s, place); err != nil {
		return reversal, fmt.Errorf("%w (%sput that right and revert again)", err, kept)
	}
	if reversal.Overwrites = !left.describes(place.Entry); reversal.Overwrites && !r.Force {
		return reversal, fmt.Errorf("%w (%srevert --force restores over the change, and keeps what it replaces)", ErrChangedSince, kept)
	}
	if was.Type == host.Directory && place.Exists() && place.Type != host.Directory {
		gone := host.Entry{Path: p, Type: host.Absent}
		reversal.Steps, back.Old = []Step{&Edit{Old: place.Entry, New: gone, Exposed: place.Exposed}}, gone
	}
	if reversal.Steps, reversal.Did = append(reversal.Steps, back), "restored "+p; was.Type == host.Absent {
		reversal.Did = "removed " + p
	}
	return reversal, nil
}

// obstacle says why not even force can put the path back, if that is so.
func (u *EditUndo) obstacle(s *host.State, place host.Place) error {
	was := u.Old.Type
	switch {
	case place.Path != string(u.Path):
		return fmt.Errorf("the way to it now leads to %s", place.Path)
	case len(place.Missing) > 0:
		return fmt.Errorf("%s is no longer a directory", place.Missing[0])
	case u.Adjusts && place.Type != was:
		return fmt.Errorf("it is no longer a %s", was)
	case u.Adjusts, was == host.Directory && place.Type == was:
	case was != host.Absent && was != host.File && was != host.Directory && was != host.Link:
		return fmt.Errorf("it was a %s, which Sinter cannot make", was)
	case place.Type == host.Directory && was != host.Absent:
		return fmt.Errorf("it has become a directory, which is left alone")
	case place.Type == host.Directory:
		children, err := s.Children(place.Path)
		if err == nil && len(children) > 0 {
			err = fmt.Errorf("it holds %s, so it is left alone", children[0].Name())
		}
		return err
	}
	return nil
}

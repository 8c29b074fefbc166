package change

import (
	"time"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Staged stands in a validating program's arguments for the path of the staged file.
const Staged = "\uFDD0staged\uFDD1"

// Edit takes one path from what was observed to what is wanted. Since it holds
// both, it is also the record of how to undo it.
type Edit struct {
	Old, New host.Entry
	// Content is a file's new bytes. Without it or Saved, a file keeps its own.
	Content *Content
	// Saved is a file on the target that takes the place of Content.
	Saved string
	// Validate must approve of the staged file.
	Validate *Command
	// RealName shows it to Validate under its own name, in a private directory.
	RealName bool
	// DefaultMode says that a new entry's mode was not declared, so that its directory's default ACL may narrow it.
	DefaultMode bool
	// Exposed says that another account controls a name on the way to the path.
	Exposed bool
	// Tree allows the removal of a directory that is not empty.
	Tree bool
	// Incidental marks the making of a parent, which by itself notifies nobody.
	Incidental bool
}

// operation names the shell function that makes the edit.
func (e *Edit) operation() string {
	switch {
	case e.Tree:
		return "remove_tree"
	case !e.New.Exists() && e.Old.Type == host.Directory:
		return "remove_directory"
	case !e.New.Exists():
		return "remove_file"
	case e.Content != nil:
		return "put"
	case e.Saved != "":
		return "restore"
	case e.New.Type == host.Link:
		return "make_link"
	case !e.Old.Exists():
		return "make_directory"
	}
	return "adjust"
}

// MetadataOnly reports whether the edit changes no more than owner, group and mode.
func (e *Edit) MetadataOnly() bool { return e.operation() == "adjust" }

// Size is the number of content bytes that the edit sends.
func (e *Edit) Size() int64 {
	if e.Content == nil {
		return 0
	}
	return e.Content.Size
}

// patience is how long the target may take over the edit. The old file may have to be copied for a revert.
func (e *Edit) patience() time.Duration {
	switch {
	case e.Tree:
		return shell.Unmeasured
	case e.Validate != nil:
		return shell.TimeFor(e.Old.Size+e.New.Size) + e.Validate.Timeout
	case e.Saved != "":
		return shell.Unmeasured
	}
	return shell.TimeFor(e.Old.Size + e.New.Size)
}

// Predict implements [Step].
func (e *Edit) Predict(s *host.State) {
	switch {
	case e.MetadataOnly():
		s.PredictMetadata(e.Old, e.New.Metadata)
	case e.Content != nil:
		s.Predict(e.New, e.Content.Held())
	default:
		s.Predict(e.New, nil)
	}
}

// Package capture owns sinter capture: from the survey of a host to a recipe that would make another like it.
package capture

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/target"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// These bound what one capture takes, far above a server's configuration.
const maxFiles, maxBytes = 20_000, 256 << 20

// The reasons for leaving out what a survey has found.
const (
	noRecipients survey.Reason = "secrets, with no recipients.txt to encrypt them to"
	tooLarge     survey.Reason = "larger than 1 MiB"
	leftovers    survey.Reason = "backup copies and version control"
	notOffered   survey.Reason = "offered by no repository (give each a package resource with a source)"
	undeclarable survey.Reason = "no type can declare it"
	needsMore    survey.Reason = "a service needs it to start (name it with --path)"
	withoutUnit  survey.Reason = "its unit file is left out"
	withoutMaker survey.Reason = "it needs an account of a package that is left out"
	ownAddress   survey.Reason = "it binds sshd to this machine's address (name it with --path to take it)"
	expired      survey.Reason = "its account has expired"
)

// Run captures a machine into a folder, and tells the user what it took and what it left out. Its errors have a class.
func Run(ctx context.Context, machine target.Machine, scope survey.Scope, folder *Folder, out io.Writer) error {
	session, err := machine.Open(ctx, target.Opening{Ask: func(*host.Query) {}})
	if err != nil {
		return exit.Errorf(exit.Failure(err, stream.ClassConnect).Class, "%w", err)
	}
	defer session.Close()
	found, err := survey.Take(session.Observer, scope)
	if err != nil {
		return exit.Errorf(stream.ClassIndeterminate, "%w", err)
	}
	c := &capture{Survey: found, scope: scope, state: session.State(), folder: folder, contents: map[string][]byte{}, omissions: found.Omissions}
	if err := c.fetch(session.Observer); err != nil {
		return err
	}
	recipe := c.compose()
	if err := folder.write(recipe.text(c.state.Facts)); err != nil {
		return exit.Errorf(stream.ClassApply, "cannot write the capture: %w", err)
	}
	_, err = io.WriteString(out, c.summary(recipe))
	return err
}

// capture is one host on its way to a recipe.
type capture struct {
	*survey.Survey
	scope  survey.Scope
	state  *host.State
	folder *Folder
	// files holds those of the survey that the recipe will have, and contents the bytes of the regular ones.
	files     []survey.File
	contents  map[string][]byte
	omissions []survey.Omission
	// declared holds the paths that a resource of another type stands for.
	declared map[string]bool
}

func (c *capture) omit(what string, why survey.Reason) {
	c.omissions = append(c.omissions, survey.Omission{What: what, Why: why})
}

// fetch chooses the files to take, and reads them into memory.
func (c *capture) fetch(o *host.Observer) error {
	var wanted []survey.File
	var size int64
	for _, f := range c.Files {
		if what, why := c.obstacle(f); why != "" {
			c.omit(what, why)
		} else if wanted = append(wanted, f); hasContent(f) {
			size += f.Size
		}
	}
	if len(wanted) > maxFiles || size > maxBytes {
		return exit.Errorf(stream.ClassSchema, "cannot capture %d paths of %d MiB: the limits are %d and %d MiB (narrow --path, or give --exclude)",
			len(wanted), size>>20, maxFiles, maxBytes>>20)
	}
	err := o.Ask(func(q *host.Query) {
		for _, f := range wanted {
			if hasContent(f) {
				q.Content(f.Path)
			}
		}
	})()
	if err != nil {
		return exit.Errorf(stream.ClassIndeterminate, "cannot read the host's files: %w", err)
	}
	for _, f := range wanted {
		if hasContent(f) {
			place, content, err := c.state.Content(f.Path)
			if err == nil && (place.Type != host.File || uint32(place.Mode) != f.Mode) {
				err = errors.New("it changed while it was being read")
			}
			if err != nil {
				c.omit(fmt.Sprintf("%s (%v)", f.Path, err), survey.Unreadable)
				continue
			}
			c.contents[f.Path] = content
			if why := c.obstacleIn(f); why != "" {
				c.omit(f.Path, why)
				continue
			}
		}
		c.files = append(c.files, f)
	}
	return nil
}

// Package account owns the user and group types: local accounts, changed with
// the shadow tools. An account is never renumbered.
package account

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

const (
	stateDimension = "state"
	present        = "present"
	absent         = "absent"

	// toolTimeout allows for usermod's walk through a large home.
	toolTimeout = 30 * time.Minute
)

// name is that of a local account.
type name string

var namePattern = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.@-]*\$?$`)

// ParseField accepts what the shadow tools of Debian and Red Hat have in common, and an @.
func (n *name) ParseField(text string) error {
	switch {
	case !namePattern.MatchString(text) || len(text) > 32:
		return errors.New("it must be up to 32 letters, digits and _ . @ -, and start with a letter, a digit or _")
	case strings.Trim(text, "0123456789") == "":
		return errors.New("a name cannot be a number: set that as uid or gid")
	}
	*n = name(text)
	return nil
}

// recordPath is a path that is kept in /etc/passwd.
type recordPath string

// ParseField refuses the two bytes that would end the record's field.
func (p *recordPath) ParseField(text string) error {
	if strings.ContainsAny(text, ":\n") {
		return errors.New("/etc/passwd cannot hold a colon or a newline")
	}
	return (*kind.Path)(p).ParseField(text)
}

// comparePresence reports whether the account exists and should, so that there is more to compare.
func comparePresence(c *kind.Comparison, want kind.Presence, exists bool, what string) bool {
	switch {
	case exists && want.Absent():
		c.Differ(stateDimension, present, absent)
	case want.Absent():
		c.Missing = what
	case !exists:
		c.Differ(stateDimension, absent, present)
	}
	return exists && !want.Absent()
}

// describeID words an id, which a plan may not know yet.
func describeID(id int) string {
	if id < 0 {
		return "one chosen by the host"
	}
	return strconv.Itoa(id)
}

// chosenID is the id that a new account will have.
func chosenID(h *host.State, declared *int) int {
	if declared != nil {
		return *declared
	}
	return h.UnassignedID()
}

// tool is one run of a shadow tool.
type tool struct {
	// doing completes "cannot ...".
	doing   string
	argv    []string
	input   string
	root    bool
	predict func(*host.State)
}

func newTool(h *host.State, doing string, argv []string, predict func(*host.State)) tool {
	return tool{doing: doing, argv: argv, root: h.Self.UID == 0, predict: predict}
}

func (t tool) Predict(h *host.State) { t.predict(h) }

func (tool) Undo(*host.State) change.Undo { return nil }

func (t tool) Perform(c change.Target) (change.Report, error) {
	if !t.root {
		return change.Report{}, change.Untouched(fmt.Errorf("cannot %s: only root can (use --sudo)", t.doing))
	}
	out, err := c.Tool(change.Command{Argv: t.argv, Timeout: toolTimeout}, t.input)
	if err == nil && out.Code != 0 {
		if t.input != "" {
			out.Stdout.Text = "" // it may quote its input
		}
		err = out.Failure(t.argv[0])
		// The tools share these codes for what they refuse before they write.
		if out.Code >= 2 && out.Code <= 9 {
			err = change.Untouched(err)
		}
	}
	if err != nil {
		return change.Report{}, fmt.Errorf("cannot %s: %w", t.doing, err)
	}
	return change.Report{}, nil
}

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
	"unicode"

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

// comment is the free text in a user's record.
type comment string

// ParseField refuses what would end the record's field, and what the shadow tools do.
func (c *comment) ParseField(text string) error {
	// YAML's > and | leave a newline at the end.
	if text = strings.TrimSuffix(text, "\n"); strings.Contains(text, ":") || strings.ContainsFunc(text, unicode.IsControl) {
		return errors.New("/etc/passwd cannot hold a colon, a newline or another control character")
	}
	*c = comment(text)
	return nil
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

// userBusy is the exit code of usermod and userdel for a user who has processes.
const userBusy = 8

var errBusy = host.Public(errors.New("the user has processes, and neither can its home be changed nor can it be removed while they run (stop its services and end its logins first)"))

// tool is one run of a shadow tool.
type tool struct {
	// doing completes "cannot ...".
	doing   string
	argv    []string
	input   string
	root    bool
	predict func(*host.State)
	// undo is nil if the run cannot be taken back.
	undo change.Undo
}

func newTool(h *host.State, doing string, argv []string, predict func(*host.State)) tool {
	return tool{doing: doing, argv: argv, root: h.Self.UID == 0, predict: predict}
}

func (t tool) Predict(h *host.State) { t.predict(h) }

func (t tool) Undo(*host.State) change.Undo { return t.undo }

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
		if out.Code == userBusy && (t.argv[0] == "usermod" || t.argv[0] == "userdel") {
			err = fmt.Errorf("%w: %w", errBusy, err)
		}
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

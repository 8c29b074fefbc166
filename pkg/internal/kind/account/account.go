// Package account owns the user and group types: local accounts, changed with
// the shadow tools. An account is never renumbered.
package account

import (
	"errors"
	"strconv"
	"strings"
	"unicode"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

const (
	present = "present"
	absent  = "absent"
)

// name is that of a local account.
type name string

var isName = kind.NameTest(`^[A-Za-z0-9_][A-Za-z0-9_.@-]*\$?$`, 32)

// ParseField accepts what the shadow tools of Debian and Red Hat have in common, and an @.
func (n *name) ParseField(text string) error {
	switch {
	case !isName(text):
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
		c.Differ(kind.StateDimension, present, absent)
	case want.Absent():
		c.Missing = what
	case !exists:
		c.Differ(kind.StateDimension, absent, present)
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

package kind

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Path is an absolute, clean path on the target.
type Path string

// ParseField refuses what would make two spellings of one path.
func (p *Path) ParseField(text string) error {
	const maxName, maxPath = 255, 4095
	switch {
	case !path.IsAbs(text):
		return errors.New("it must be an absolute path: start it with /")
	case strings.Contains(text, "\x00"):
		return errors.New("a path cannot hold a NUL byte")
	case path.Clean(text) != text:
		return errors.New("it must be a clean path: leave out . and .. and doubled or trailing slashes")
	case len(text) > maxPath || slices.ContainsFunc(strings.Split(text, "/"), func(name string) bool { return len(name) > maxName }):
		return errors.New("it is too long: Linux allows 255 bytes in a name and 4095 in a path")
	}
	*p = Path(text)
	return nil
}

// Word is text that can be an argument of a program.
type Word string

// ParseField refuses the one byte that an argument cannot hold.
func (w *Word) ParseField(text string) error {
	if strings.Contains(text, "\x00") {
		return errors.New("it cannot hold a NUL byte")
	}
	*w = Word(text)
	return nil
}

// Mode is a file mode, always read as octal.
type Mode host.Mode

// ParseField reads 644, 0644 and 0o644 alike.
func (m *Mode) ParseField(text string) error {
	bits, err := strconv.ParseUint(strings.TrimPrefix(text, "0o"), 8, 12)
	if err != nil {
		return errors.New(`it must be an octal mode up to 7777, such as "0644"`)
	}
	*m = Mode(bits)
	return nil
}

// Account is the name or the number of a user or a group.
type Account string

// ParseField refuses what no account database can hold.
func (a *Account) ParseField(text string) error {
	if text == "" || text[0] == '-' || strings.ContainsAny(text, ":,\n\x00") {
		return errors.New("it must be one name or number, with no colon, comma or leading dash")
	}
	*a = Account(text)
	return nil
}

// Presence is the `state` field that most types share. Its zero value is present.
type Presence struct {
	State string `field:"state,public" enum:"present,absent" doc:"Whether it should exist. The default is present."`
}

// Absent reports whether the resource is to be removed.
func (p Presence) Absent() bool { return p.State == "absent" }

// Needs is [Needs] for fields that only a resource which is present must have.
func (p Presence) Needs(with value.Value, what string, fields ...string) error {
	if p.Absent() {
		return nil
	}
	return Needs(with, what, fields...)
}

// Secret refers to an age file on the controller.
type Secret struct {
	Path string `field:"secret,required" doc:"An age file, relative to the file that names it."`
}

package mount

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

const fstabPath = "/etc/fstab"

// entry is the first four fields of a line of fstab, unescaped.
type entry struct {
	Device  string `json:"device"`
	Path    string `json:"path"`
	FSType  string `json:"fstype"`
	Options string `json:"options"`
}

var (
	escape    = strings.NewReplacer(" ", `\040`, "\t", `\011`, `\`, `\134`)
	escaped   = lazy.Regexp(`\\[0-3][0-7]{2}`)
	fieldText = lazy.Regexp(`[^ \t\r\n]+`)
)

// unescape reads the octal escapes of fstab and of the kernel's table.
func unescape(field string) string {
	return escaped().ReplaceAllStringFunc(field, func(octal string) string {
		code, _ := strconv.ParseUint(octal[1:], 8, 8)
		return string([]byte{byte(code)})
	})
}

func (e *entry) fields() []string { return []string{e.Device, e.Path, e.FSType, e.Options} }

// credential finds the options in which cifs, ceph and the like take a password.
var credential = lazy.Regexp(`(^|,)(pass|passwd|password2?|secret)=(?:[^,]|,,)*`)

func withoutPassword(options string) string {
	return credential().ReplaceAllString(options, "$1$2=...")
}

func (e *entry) hasPassword() bool { return e != nil && credential().MatchString(e.Options) }

// String is the entry as a report shows it. Even an audit does, so it leaves out a password.
func (e *entry) String() string {
	if e == nil {
		return "no line"
	}
	return e.Device + " " + e.FSType + " " + withoutPassword(e.Options)
}

// parseLine returns nil for a blank line or a comment.
func parseLine(line string) (*entry, error) {
	words := fieldText().FindAllString(line, 4)
	switch {
	case len(words) == 0 || words[0][0] == '#':
		return nil, nil
	case len(words) < 3:
		return nil, errors.New("it has no device, mount point and type")
	}
	words = append(words, "defaults")
	return &entry{unescape(words[0]), path.Clean(unescape(words[1])), unescape(words[2]), unescape(words[3])}, nil
}

// listedAt returns the entry for a mount point, if there is one.
func listedAt(fstab []byte, point string) *entry {
	for line := range strings.Lines(string(fstab)) {
		if e, _ := parseLine(line); e != nil && e.Path == point {
			return e
		}
	}
	return nil
}

// into returns fstab with the entry in it, or without any for its mount point. Every other byte stays.
func (e entry) into(fstab []byte, present bool) ([]byte, error) {
	lines, found := slices.Collect(strings.Lines(string(fstab))), -1
	for i, line := range lines {
		switch other, err := parseLine(line); {
		case err != nil:
			return nil, fmt.Errorf("line %d is not understood: %w (mend it, or make it a comment)", i+1, err)
		case other == nil || other.Path != e.Path:
		case found >= 0:
			return nil, fmt.Errorf("lines %d and %d are both for %s (remove one)", found+1, i+1, e.Path)
		default:
			found = i
		}
	}
	switch {
	case found < 0 && !present:
		return fstab, nil
	case !present:
		lines = slices.Delete(lines, found, found+1)
	case found >= 0:
		lines[found] = e.over(lines[found])
	default:
		lines = e.add(lines)
	}
	return []byte(strings.Join(lines, "")), nil
}

// over changes the fields of a line that differ, and keeps its spacing and the rest of it.
func (e entry) over(line string) string {
	old, _ := parseLine(line)
	spans := fieldText().FindAllStringIndex(line, 4)
	for i, field := range slices.Backward(e.fields()) {
		switch {
		case field == old.fields()[i]:
		case i == len(spans):
			line = line[:spans[i-1][1]] + " " + escape.Replace(field) + line[spans[i-1][1]:]
		default:
			line = line[:spans[i][0]] + escape.Replace(field) + line[spans[i][1]:]
		}
	}
	return line
}

// add puts the entry last, or before the first that is mounted inside it, which it would otherwise hide.
func (e entry) add(lines []string) []string {
	ending := "\n"
	if len(lines) > 0 && strings.HasSuffix(lines[0], "\r\n") {
		ending = "\r\n"
	}
	at := slices.IndexFunc(lines, func(line string) bool {
		other, _ := parseLine(line)
		return other != nil && host.Within(other.Path, e.Path)
	})
	if at < 0 {
		if at = len(lines); at > 0 && !strings.HasSuffix(lines[at-1], "\n") {
			lines[at-1] += ending
		}
	}
	var words []string
	for _, field := range e.fields() {
		words = append(words, escape.Replace(field))
	}
	return slices.Insert(lines, at, strings.Join(words, " ")+" 0 0"+ending)
}

package survey

import (
	"path"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Type is the letter by which find names a type of entry.
type Type byte

// The types that a recipe can declare.
const (
	Regular   Type = 'f'
	Directory Type = 'd'
	Link      Type = 'l'
)

// Entry is one path of the host.
type Entry struct {
	Path         string
	Type         Type
	Mode         uint32
	Size         int64
	Owner, Group string
	// Target is that of a link.
	Target   string
	Readable bool

	// modified is in seconds since 1970, as are all times here.
	modified float64
	digest   string
}

// addEntries takes in the reply of survey_walk or survey_entries.
func (s *Survey) addEntries(r shell.Reply) {
	data, _ := r.Part("entries")
	for fields := strings.Split(string(data), "\x00"); len(fields) > 3; fields = fields[3:] {
		words := strings.SplitN(fields[0], " ", 7)
		if len(words) < 7 || words[1] == "" || !path.IsAbs(fields[1]) || fields[1] != path.Clean(fields[1]) || s.entries[fields[1]] != nil {
			continue
		}
		mode, _ := strconv.ParseUint(words[2], 8, 32)
		e := &Entry{Path: fields[1], Type: Type(words[1][0]), Mode: uint32(mode), Owner: words[5], Group: words[6], Target: fields[2]}
		e.Size, _ = strconv.ParseInt(words[3], 10, 64)
		e.modified, _ = strconv.ParseFloat(words[4], 64)
		e.Readable = words[0] == "r" || e.Type == Link
		s.entries[e.Path] = e
	}
	data, _ = r.Part("digests")
	for line := range strings.SplitSeq(string(data), "\x00") {
		if digest, file, _ := strings.Cut(line, "  "); s.entries[file] != nil {
			s.entries[file].digest = digest
		}
	}
}

// Entry returns what was seen at a path, or nil.
func (s *Survey) Entry(file string) *Entry { return s.entries[file] }

// Inside reports whether a path lies below a directory.
func Inside(file, dir string) bool { return strings.HasPrefix(file, dir+"/") }

// ancestors lists the directories above a path, from the nearest, without the root.
func ancestors(file string) (dirs []string) {
	for dir := path.Dir(file); len(dir) > 1; dir = path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// isPrivate reports whether other accounts cannot read a file, by its own mode or that of a directory above it.
// Behind a link that cannot be told, so the answer is yes.
func (s *Survey) isPrivate(e *Entry) bool {
	for _, dir := range ancestors(e.Path) {
		if above := s.entries[dir]; above == nil || above.Type != Directory || above.Mode&0o001 == 0 {
			return true
		}
	}
	return e.Mode&0o004 == 0
}

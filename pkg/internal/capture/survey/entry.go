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
	// ModeExceedsGroup says that the group's bits of Mode are the mask of an ACL, and grant more than the group has.
	ModeExceedsGroup bool

	// modified is in seconds since 1970, as are all times here. Touched is the inode's, which chmod and chown set too.
	modified, touched float64
	digest            string
	hasACL            bool
}

// addEntries takes in the reply of survey_walk or survey_entries.
func (s *Survey) addEntries(r shell.Reply) {
	data, _ := r.Part("entries")
	for fields := strings.Split(string(data), "\x00"); len(fields) > 3; fields = fields[3:] {
		words := strings.SplitN(fields[0], " ", 8)
		if len(words) < 8 || words[1] == "" || !path.IsAbs(fields[1]) || fields[1] != path.Clean(fields[1]) || s.entries[fields[1]] != nil {
			continue
		}
		mode, _ := strconv.ParseUint(words[2], 8, 32)
		e := &Entry{Path: fields[1], Type: Type(words[1][0]), Mode: uint32(mode), Owner: words[6], Group: words[7], Target: fields[2]}
		e.Size, _ = strconv.ParseInt(words[3], 10, 64)
		e.modified, _ = strconv.ParseFloat(words[4], 64)
		e.touched, _ = strconv.ParseFloat(words[5], 64)
		e.Readable = words[0] == "r" || e.Type == Link
		s.entries[e.Path] = e
	}
	data, _ = r.Part("digests")
	for line := range strings.SplitSeq(string(data), "\x00") {
		if digest, file, _ := strings.Cut(line, "  "); s.entries[file] != nil {
			s.entries[file].digest = digest
		}
	}
	s.addACLs(r)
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

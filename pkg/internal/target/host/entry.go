package host

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"
)

// Type is what is at a path.
type Type string

// The types that resources manage. Any other is named as a message would name it.
const (
	Absent    Type = "absent"
	File      Type = "file"
	Directory Type = "directory"
	Link      Type = "symlink"
)

var types = map[uint64]Type{
	0o100000: File, 0o040000: Directory, 0o120000: Link,
	0o010000: "FIFO", 0o020000: "character device", 0o060000: "block device", 0o140000: "socket",
}

// Mode holds permission bits, and the setuid, setgid and sticky bits.
type Mode uint32

// The special bits of a mode.
const (
	Setuid Mode = 0o4000
	Setgid Mode = 0o2000
	sticky Mode = 0o1000
)

func (m Mode) String() string { return fmt.Sprintf("%04o", uint32(m)) }

// Metadata is who owns an entry and who may use it.
type Metadata struct {
	Mode Mode `json:"mode"`
	UID  int  `json:"uid"`
	GID  int  `json:"gid"`
}

// AfterChown returns what the kernel leaves of a file's mode when its owner or group changes.
// Without the group's execute bit, the setgid bit grants nothing and stays.
func (m Mode) AfterChown() Mode {
	if m&0o010 != 0 {
		m &^= Setgid
	}
	return m &^ Setuid
}

// Entry is what is at one path, the last link not followed.
type Entry struct {
	// Path has no link in its directories.
	Path string `json:"path"`
	Type Type   `json:"type"`
	Metadata
	Size int64 `json:"size,omitempty"`
	// Digest is a file's SHA-256 in hex, if it was asked for.
	Digest string `json:"digest,omitempty"`
	Target string `json:"target,omitempty"`

	// Stamp lets a step check that the entry is still as observed. A predicted entry has none.
	Stamp string `json:"-"`
	// Version differs after any change to the entry, or to the names in a directory.
	// It is the inode and its change time, so it outlasts a reboot. A predicted entry has none.
	Version string `json:"-"`
	// Guessed says that a plan expects the entry, but cannot know its metadata.
	Guessed bool `json:"-"`

	// content is a file's bytes, once they have been fetched or predicted.
	content []byte
	// fresh marks a predicted directory that holds only what is predicted in it.
	fresh bool
	// accessOnly marks a prediction of which only the metadata counts.
	accessOnly bool
	// unreadable says why the entry could not be observed; digestError, why only its content could not.
	unreadable, digestError string
}

// Exists reports whether anything is at the path.
func (e Entry) Exists() bool { return e.Type != Absent }

// Dir returns the directory that holds the entry.
func (e Entry) Dir() string { return path.Dir(e.Path) }

// Name returns the entry's name in its directory.
func (e Entry) Name() string { return path.Base(e.Path) }

// parseEntry reads one line of stat: a stamp, a space and the change time.
func parseEntry(line string) (Entry, bool) {
	stamp, changeTime, _ := strings.Cut(line, " ")
	words := strings.Split(stamp, ":")
	if len(words) != 7 {
		return Entry{}, false
	}
	raw, err1 := strconv.ParseUint(words[0], 16, 32)
	uid, err2 := strconv.ParseUint(words[1], 10, 32)
	gid, err3 := strconv.ParseUint(words[2], 10, 32)
	size, err4 := strconv.ParseUint(words[5], 10, 63)
	changed, err5 := time.Parse("2006-01-02 15:04:05.999999999 -0700", changeTime)
	kind, known := types[raw&0o170000]
	if !known || errors.Join(err1, err2, err3, err4, err5) != nil {
		return Entry{}, false
	}
	if kind == Directory {
		// A directory's size and time move with every step inside it.
		stamp = strings.Join(words[:5], ":") + ":"
	}
	return Entry{
		Type: kind, Size: int64(size), Stamp: stamp, Version: fmt.Sprintf("%s:%d", words[4], changed.UnixNano()),
		Metadata: Metadata{Mode: Mode(raw & 0o7777), UID: int(uid), GID: int(gid)},
	}, true
}

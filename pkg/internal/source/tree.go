package source

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Type is what an [Entry] is.
type Type uint8

// The types that a tree can hold.
const (
	File Type = iota + 1
	Directory
	Link
)

// Digest is a SHA-256.
type Digest [sha256.Size]byte

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// Entry is one file, directory or link of a [Tree].
type Entry struct {
	// Name is clean and relative, with slashes. It may hold any byte but NUL.
	Name       string
	Type       Type
	Executable bool
	Size       int64
	Digest     Digest
	// Target is where a link points. Nothing follows it.
	Target string

	// offset is where an archive's file starts in the spool.
	offset int64
}

// Tree is the manifest of a folder, an archive or a commit. It never changes, and many hosts may read it at once.
type Tree struct {
	// Entries are sorted by name. Each directory is there, before what it holds. The top is not.
	Entries []Entry
	// Modified is the latest time at which anything in the folder, or the archive, was written.
	Modified time.Time

	// A folder's files are read in place, under the prefixes that were stripped from their names.
	folder   string
	prefixes map[string]string
	// spool holds an archive's files, unpacked. It has no name, so it goes with the process.
	spool *os.File
	// opening guards Modified while a folder is being read.
	opening sync.Mutex

	digesting sync.Once
	digest    Digest
}

// Find returns the index of the entry with a name.
func (t *Tree) Find(name string) (int, bool) {
	return slices.BinarySearchFunc(t.Entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
}

// Digest identifies all that the tree holds. Saved plans keep it, so its input must not change between releases.
func (t *Tree) Digest() Digest {
	t.digesting.Do(func() {
		sum := sha256.New()
		for _, e := range t.Entries {
			fmt.Fprintf(sum, "%d %t %s\x00%s\x00%s", e.Type, e.Executable, e.Name, e.Target, e.Digest[:])
		}
		sum.Sum(t.digest[:0])
	})
	return t.digest
}

// Copy writes a file's content. It fails, perhaps after writing, if that is no longer what the manifest says.
func (t *Tree) Copy(w io.Writer, e Entry) error {
	var content io.Reader
	if t.spool != nil {
		content = io.NewSectionReader(t.spool, e.offset, e.Size)
	} else {
		file, err := openFile(t.path(e))
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", t.path(e), cause(err))
		}
		defer file.Close()
		content = io.LimitReader(file, e.Size)
	}
	_, sum, err := digest(content, w)
	if err == nil && sum != e.Digest {
		err = fmt.Errorf("the source %s changed during the run (run again)", t.path(e))
	}
	return err
}

func (t *Tree) path(e Entry) string { return filepath.Join(t.folder, t.prefixes[e.Name], e.Name) }

// openFile does not wait if a pipe has taken the file's place.
func openFile(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func digestFile(path string, copy io.Writer) (int64, Digest, error) {
	file, err := openFile(path)
	if err != nil {
		return 0, Digest{}, err
	}
	defer file.Close()
	return digest(file, copy)
}

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// digest reads r to its end, and writes it to copy if there is one.
func digest(r io.Reader, copy io.Writer) (size int64, d Digest, err error) {
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	sum := sha256.New()
	var w io.Writer = sum
	if copy != nil {
		w = io.MultiWriter(sum, copy)
	}
	// Hiding a file's WriteTo keeps it from allocating a buffer of its own.
	size, err = io.CopyBuffer(w, struct{ io.Reader }{r}, buffer[:])
	sum.Sum(d[:0])
	return size, d, err
}

package pin

import (
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/stream"
)

// Store is what one stage has read from the controller. The first reading of
// a file stands for the whole run. The zero value is ready, and safe for concurrent use.
type Store struct {
	// Documents holds the recipes and inventories.
	Documents document.Files
	// Sources holds the downloads and the trees.
	Sources source.Store
	// MakeKey allows a key to be created, which is worth it only for a stream that may be saved.
	MakeKey bool

	keyOnce sync.Once
	key     *Key
	keyErr  error
	files   sync.Map // path → *file
}

type file struct {
	mu      sync.Mutex
	read    bool
	content change.Content
	// info is the file as it was just before it was read.
	info fs.FileInfo
}

// Key returns the key for seals, or nil.
func (s *Store) Key() (*Key, error) {
	s.keyOnce.Do(func() { s.key, s.keyErr = FindKey(s.MakeKey) })
	return s.key, s.keyErr
}

// Source returns the content of a file as it was first read. One that is too large to hold must not have changed since.
func (s *Store) Source(path string) (change.Content, error) {
	content, _, err := s.file(stream.File{Path: path})
	return content, err
}

// file takes resolve's word for a large file that has not been written since, and so reads
// it one time less. The target checks the digest of what it is sent in any case.
func (s *Store) file(pinned stream.File) (change.Content, time.Time, error) {
	entry, _ := s.files.LoadOrStore(pinned.Path, new(file))
	src := entry.(*file)
	src.mu.Lock()
	defer src.mu.Unlock()
	if src.read && src.content.Held() != nil {
		return src.content, src.info.ModTime(), nil
	}
	info, err := os.Stat(pinned.Path)
	var content change.Content
	switch {
	case err != nil:
		err = fmt.Errorf("cannot read the source: %w", err)
	case src.read && info.Size() == src.info.Size() && info.ModTime().Equal(src.info.ModTime()):
		content = src.content
	case !src.read && pinned.Size > 0 && pinned.Size == info.Size() && pinned.Modified == Stamp(info.ModTime()):
		content = change.LargeSource(pinned.Path, pinned.Size, pinned.SHA256)
	default:
		content, err = change.Source(pinned.Path)
	}
	if err == nil && src.read && content.Digest != src.content.Digest {
		err = fmt.Errorf("the source %s has changed since the run began", pinned.Path)
	}
	if err != nil {
		return change.Content{}, time.Time{}, err
	}
	src.read, src.content, src.info = true, content, info
	return content, info.ModTime(), nil
}

// PinSource reads a file that is to be copied, and describes it for the stream.
func (s *Store) PinSource(path string, sensitive bool) (stream.File, error) {
	content, modified, err := s.file(stream.File{Path: path})
	if err != nil {
		return stream.File{}, err
	}
	pinned, err := s.pin(path, content.Digest, modified, sensitive)
	if !sensitive && content.Held() == nil {
		pinned.Size, pinned.Modified = content.Size, Stamp(modified)
	}
	return pinned, err
}

// CheckSource reads a file that is to be copied, and fails unless it is as pinned.
func (s *Store) CheckSource(pinned stream.File) error {
	content, modified, err := s.file(pinned)
	if err != nil {
		return err
	}
	return s.check(pinned, content.Digest, modified)
}

// PinTree describes for the stream a folder or an archive, under a name that tells it from other selections of it.
func (s *Store) PinTree(name string, tree *source.Tree, sensitive bool) (stream.File, error) {
	return s.pin(name, tree.Digest().String(), tree.Modified, sensitive)
}

// CheckTree fails unless a folder or an archive is as pinned.
func (s *Store) CheckTree(pinned stream.File, tree *source.Tree) error {
	return s.check(pinned, tree.Digest().String(), tree.Modified)
}

// Pin describes for the stream a file that has been read by other means, and had this digest.
func (s *Store) Pin(path, digest string, sensitive bool) (stream.File, error) {
	return s.pin(path, digest, s.Documents.Modified(path), sensitive)
}

// Check fails unless a file that has been read by other means, and had this digest, is as pinned.
func (s *Store) Check(pinned stream.File, digest string) error {
	return s.check(pinned, digest, s.Documents.Modified(pinned.Path))
}

func (s *Store) pin(path, digest string, modified time.Time, sensitive bool) (stream.File, error) {
	if !sensitive {
		return stream.File{Path: path, SHA256: digest}, nil
	}
	key, err := s.Key()
	return stream.File{Path: path, Seal: key.Seal(path, []byte(digest)), Modified: Stamp(modified)}, err
}

func (s *Store) check(pinned stream.File, digest string, modified time.Time) error {
	switch {
	case pinned.SHA256 == digest, pinned.SHA256 == "" && pinned.Seal == "" && pinned.Modified == "":
		return nil
	case pinned.SHA256 != "":
		return fmt.Errorf("%s has changed since it was resolved", pinned.Path)
	}
	key, err := s.Key()
	if err != nil {
		return err
	}
	return Hidden{pinned.Seal, pinned.Modified}.Check(key, pinned.Path, []byte(digest), modified, pinned.Path)
}

package join

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/sinter/sinter/pkg/stream"
)

// share is one file, and how far it has been read.
type share struct {
	path   string
	file   *os.File
	reader *stream.Reader
	// head holds the records before the first target or run record.
	head []stream.Line
	// next is the record at hand, unless err is set. That is io.EOF for a whole stream.
	next stream.Line
	err  error

	shard *stream.Shard
	// recipes gives each recipe's place in the bundle.
	recipes map[string]int
	// refusals are the error records before its run, and running says that it is past them.
	refusals []stream.Error
	running  bool
	// shared counts its records without a host, by their content.
	shared map[[sha256.Size]byte]int
}

// open reads a file's head.
func open(path string) *share {
	s := &share{path: path, recipes: map[string]int{}, shared: map[[sha256.Size]byte]int{}}
	if s.file, s.err = os.Open(path); s.err != nil {
		return s
	}
	s.reader = stream.NewReader(s.file)
	for s.advance(); s.err == nil && s.next.Kind != stream.KindTarget && s.next.Kind != stream.KindRun; s.advance() {
		if s.next.Kind != stream.KindProgress {
			s.head = append(s.head, s.next)
		}
	}
	return s
}

func (s *share) close() { s.file.Close() }

func (s *share) advance() {
	s.next, s.err = s.reader.Next()
	switch s.next.Kind {
	case stream.KindSelection, stream.KindTarget: // a journal has no selections
		if _, known := s.recipes[s.next.Recipe]; !known {
			s.recipes[s.next.Recipe] = len(s.recipes)
		}
	case stream.KindError:
		var refusal stream.Error
		if s.err = s.next.Decode(&refusal); s.err == nil && !s.running {
			s.refusals = append(s.refusals, refusal)
		}
	case stream.KindShard:
		shard := new(stream.Shard)
		if s.err = s.next.Decode(shard); s.err == nil && 1 <= shard.Index && shard.Index <= shard.Count {
			s.shard = shard
		}
	}
}

// passOn yields the file as it is.
func (s *share) passOn(yield func(stream.Line, error) bool) {
	for _, line := range s.head {
		if !yield(line, nil) {
			return
		}
	}
	for !errors.Is(s.err, io.EOF) && yield(s.next, s.err) && s.err == nil {
		s.advance()
	}
}

func (s *share) String() string {
	if s.shard == nil {
		return s.path
	}
	return fmt.Sprintf("share %d/%d (%s)", s.shard.Index, s.shard.Count, s.path)
}

// fault says why a share gives no results, or not all of them.
func (s *share) fault() string {
	unreadable, isPathError := errors.AsType[*fs.PathError](s.err)
	switch {
	case errors.Is(s.err, syscall.EMFILE):
		return "cannot be read: this process may open no more files (raise ulimit -n above the number of shares)"
	case isPathError:
		return fmt.Sprintf("cannot be read: %v", unreadable.Err)
	case len(s.refusals) > 0:
		return "was refused: " + s.refusals[0].Message
	case errors.Is(s.err, stream.ErrCut):
		return "is cut short: its controller died, or the file is incomplete"
	case s.head == nil:
		return "holds no stream: see what its controller printed as errors"
	case s.err != nil && !errors.Is(s.err, io.EOF):
		return fmt.Sprintf("is damaged: %v", s.err)
	case s.shard == nil:
		return "is not a share: only streams that were made with --shard can be joined"
	}
	return "has not been through a host stage: pipe it into sinter-observe or sinter-apply"
}

package file

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// fileFields holds what the kinds that write a regular file share.
type fileFields struct {
	located
	access
	Validate *validator `field:"validate" doc:"A program that must approve of the staged file before it takes the place of the old one."`
}

// regular is a regular file as it should be.
type regular struct {
	fileFields
	parents   bool
	sensitive bool
	// content is nil if only existence and metadata are managed.
	content *change.Content
}

func (f fileFields) observe(q *host.Query, content bool) { f.observeSized(q, content, 0) }

// observeSized is observe for content whose size is known before it is loaded.
func (f fileFields) observeSized(q *host.Query, content bool, size int64) {
	if content && !f.Absent() {
		q.Comparison(f.path(), size)
	} else {
		q.Entry(f.path())
	}
	f.access.observe(q)
}

func (r regular) locate(s *host.State) (host.Place, error) {
	if r.content == nil {
		return s.Locate(r.path())
	}
	place, err := s.LocateToCompare(r.path(), r.content.Size)
	if err != nil && !errors.Is(err, host.ErrUnobserved) {
		// Some of the kernel's files cannot be read, even by root.
		err = cmp.Or(kind.RefuseVirtual(r.path()), err)
	}
	return place, err
}

// Compare implements [kind.Resource].
func (r regular) Compare(s *host.State) (c kind.Comparison, err error) {
	place, err := r.locate(s)
	if err != nil {
		return c, err
	}
	kept := r.compareType(&c, place, host.File)
	if r.content != nil && (!place.Exists() || kept && place.Digest != r.content.Digest) {
		c.Contents = []kind.ContentChange{{Old: place.Entry, New: *r.content}}
		if kept {
			c.Differ(kind.ContentDimension, fmt.Sprintf("%d bytes", place.Size), fmt.Sprintf("%d bytes", r.content.Size))
		}
	}
	if kept {
		err = r.compare(&c, s, place.Entry)
	}
	return c, err
}

// Steps implements [kind.Resource].
func (r regular) Steps(s *host.State, c kind.Comparison) ([]change.Step, error) {
	place, err := r.locate(s)
	if err != nil {
		return nil, err
	}
	if err := r.expect(place, host.File); err != nil {
		return nil, err
	}
	if r.Absent() {
		return removal(place), kind.RefuseVirtual(place.Path)
	}
	steps, parent, err := kind.MakeWay(s, place, r.parents)
	if err != nil {
		return nil, err
	}
	mode := fileMode
	if r.sensitive {
		mode = sensitiveMode
	}
	write := edit(place, place.Entry)
	write.DefaultMode = r.Mode == nil && !place.Exists()
	if write.New.Metadata, err = r.resolve(s, place, parent, mode); err != nil {
		return nil, err
	}
	if c.Contents != nil || !place.Exists() {
		if err := kind.RefuseVirtual(place.Path); err != nil {
			return nil, err
		}
		content := change.Bytes(nil)
		if r.content != nil {
			content = *r.content
		}
		write.Content = &content
		write.New.Type, write.New.Size, write.New.Digest = host.File, content.Size, content.Digest
		if r.Validate != nil {
			write.Validate, write.RealName = new(r.Validate.Command()), r.Validate.wantsRealName()
		}
	}
	return append(steps, write), nil
}

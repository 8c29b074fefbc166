package file

import (
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// download is a regular file whose content is fetched only if the host does not have it.
type download struct {
	regular
	from source.Ref
	in   kind.Inputs
}

// whole returns the file with as much of its content as it takes to compare it.
func (d *download) whole(s *host.State) (regular, error) {
	if d.content != nil {
		return d.regular, nil
	}
	r := d.regular
	place, err := s.LocateFile(d.path())
	if err != nil {
		return r, err
	}
	if place.Digest == string(d.from.SHA256) {
		r.content = &change.Content{Size: place.Size, Digest: place.Digest}
		return r, nil
	}
	content, err := d.in.Fetch(d.from)
	if err == nil {
		d.content = &content
	}
	return d.regular, err
}

// Compare implements [kind.Resource].
func (d *download) Compare(s *host.State) (kind.Comparison, error) {
	r, err := d.whole(s)
	if err != nil {
		return kind.Comparison{}, err
	}
	return r.Compare(s)
}

// Steps implements [kind.Resource].
func (d *download) Steps(s *host.State, c kind.Comparison) ([]change.Step, error) {
	r, err := d.whole(s)
	if err != nil {
		return nil, err
	}
	return r.Steps(s, c)
}

package file

import (
	"cmp"
	"os"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// File is the type file.
var File = kind.Kind{Name: "file", Functions: []string{"file.managed", "file.absent"}, New: newFile}

func newFile(function string) kind.Spec {
	if function == "file.absent" {
		return &anything{}
	}
	return &fileSpec{}
}

type fileSpec struct {
	fileFields
	parentage
	Content *content   `field:"content,secret" doc:"The text of the file, or {secret: PATH} for an age file."`
	Source  source.Ref `field:"source,source" doc:"A file on the controller to copy, relative to the recipe, or {url, sha256} for a download."`
}

// content is text, or a secret.
type content struct {
	kind.Secret
	text string
}

// ParseField implements [field.Parser].
func (c *content) ParseField(text string) error {
	c.text = text
	return nil
}

// Check implements [kind.Spec].
func (f *fileSpec) Check(with value.Value) error {
	from, _ := with.Get("source")
	return cmp.Or(kind.Exclusive(with, "content", "source"), source.CheckFile(from))
}

// Observe implements [kind.Spec].
func (f *fileSpec) Observe(q *host.Query) {
	// With the size, a large file is digested in the first batch. Bind reports a source that cannot be read.
	var size int64
	if info, err := os.Stat(f.Source.Path); err == nil {
		size = info.Size()
	}
	f.observeSized(q, f.Content != nil || !f.Source.IsZero(), size)
}

// Bind implements [kind.Spec].
func (f *fileSpec) Bind(in kind.Inputs) (kind.Resource, error) {
	r := regular{fileFields: f.fileFields, parents: f.Parents}
	var bytes change.Content
	var err error
	switch {
	case f.Absent(), f.Content == nil && f.Source.IsZero():
		r.sensitive = in.Sensitive()
		return r, nil
	case f.Source.URL != "":
		r.sensitive = in.Sensitive()
		return &download{regular: r, from: f.Source, in: in}, nil
	case f.Source.Path != "":
		bytes, err = in.Source(f.Source.Path)
	case f.Content.Path != "":
		var plaintext []byte
		plaintext, err = in.Secret(f.Content.Path)
		bytes = change.Bytes(plaintext)
	default:
		bytes = change.Bytes([]byte(f.Content.text))
	}
	r.content, r.sensitive = &bytes, in.Sensitive()
	return r, err
}

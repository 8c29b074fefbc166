package template

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// Files returns the digests of a template's source and of all that it includes, as they were parsed.
func Files(t Template, root string) (map[string]string, error) {
	c, err := compile(t, root)
	if err != nil {
		return nil, err
	}
	return c.(withFiles).digests, nil
}

type withFiles struct {
	compiled
	digests map[string]string
}

// read returns the text of a file, and notes its digest.
func read(path string, digests map[string]string) (string, error) {
	data, err := document.Read(path)
	if err == nil {
		digests[path] = fmt.Sprintf("%x", sha256.Sum256(data))
		data, err = io.ReadAll(text.Decode(bytes.NewReader(data)))
	}
	return string(data), err
}

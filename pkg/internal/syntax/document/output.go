package document

import (
	"bytes"
	"encoding/json"
	"sync"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// MaxBytes is the size of the largest document.
const MaxBytes = maxBytes

// ParseOutput reads what a program printed, which has no ending to tell its format: JSON, or else YAML.
func ParseOutput(name string, data []byte) (value.Value, error) {
	if json.Valid(bytes.TrimPrefix(data, []byte("\ufeff"))) {
		return parseAs(".json", name, data)
	}
	return parseAs(".yaml", name, data)
}

// HoldFunc makes what load returns stand in for a file of that name. It is called when first needed.
func (f *Files) HoldFunc(name string, load func() (value.Value, error)) {
	f.loaders.Store(name, sync.OnceValues(load))
}

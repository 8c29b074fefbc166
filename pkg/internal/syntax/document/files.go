package document

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Files parses each document once. The zero value is ready, and safe for concurrent use.
type Files struct {
	loaders sync.Map // name → func() (value.Value, error)
	times   sync.Map // absolute path → time.Time
}

// Load returns the document that is held under path, or else the file there.
func (f *Files) Load(path string) (value.Value, error) {
	load, ok := f.loaders.Load(path)
	if !ok {
		load, _ = f.loaders.LoadOrStore(path, sync.OnceValues(func() (value.Value, error) {
			f.Modified(path)
			return Load(path)
		}))
	}
	return load.(func() (value.Value, error))()
}

// Forget frees a document that its reader has taken all it needs from. Loading it again would read the file anew.
func (f *Files) Forget(path string) { f.loaders.Delete(path) }

// Modified returns a file's modification time as it was when first loaded or asked about, or zero if it has none.
func (f *Files) Modified(path string) time.Time {
	path, _ = filepath.Abs(path)
	known, ok := f.times.Load(path)
	if !ok {
		var modified time.Time
		if info, err := os.Stat(path); err == nil {
			modified = info.ModTime()
		}
		known, _ = f.times.LoadOrStore(path, modified)
	}
	return known.(time.Time)
}

// Hold makes text in memory stand in for a file of that name.
func (f *Files) Hold(name string, data []byte) {
	f.loaders.Store(name, sync.OnceValues(func() (value.Value, error) { return Parse(name, data) }))
}

var (
	escapePointer   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")
)

// EscapePointer spells a key as one step of a JSON pointer.
func EscapePointer(key string) string { return escapePointer.Replace(key) }

// Lookup returns the part of a document that a JSON pointer (RFC 6901) names.
func (f *Files) Lookup(file, pointer string) (value.Value, error) {
	v, err := f.Load(file)
	if err != nil {
		return value.Value{}, err
	}
	steps := strings.Split(pointer, "/")
	found := steps[0] == ""
	for i := 1; found && i < len(steps); i++ {
		if v.Kind != value.List {
			v, found = v.Get(unescapePointer.Replace(steps[i]))
			continue
		}
		index, err := strconv.Atoi(steps[i])
		if found = err == nil && index >= 0 && index < len(v.Items); found {
			v = v.Items[index]
		}
	}
	if !found {
		return value.Value{}, fmt.Errorf("cannot find %q in %s (if the file has changed, resolve it again)", pointer, file)
	}
	return v, nil
}

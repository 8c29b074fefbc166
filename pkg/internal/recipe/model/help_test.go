package model_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/stream"
)

var (
	debian    = facts.Classify("ID=debian\nVERSION_ID=12\n", "x86_64", "web1")
	execution = stream.Execution{Recipe: "r", Host: "web1"}
)

// folder is the working directory of a test.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder {
	dir := t.TempDir()
	t.Chdir(dir)
	return folder{t, dir}
}

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) write(name, text string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(name), 0o755))
	f.must(os.WriteFile(name, []byte(text), 0o644))
}

// encrypt writes an age file, to a key that is then forgotten.
func (f folder) encrypt(name string) {
	f.Helper()
	identity, err := age.GenerateX25519Identity()
	f.must(err)
	var sealed bytes.Buffer
	w, err := age.Encrypt(&sealed, identity.Recipient())
	f.must(err)
	f.must(w.Close())
	f.write(name, sealed.String())
}

// expand loads a recipe whose first line is its version, so that text starts on line 2.
func (f folder) expand(text string, overrides ...model.Override) (*model.Expansion, error) {
	f.Helper()
	f.write("r.yaml", "version: 1\n"+text)
	r, err := recipe.Load(new(document.Files), "r.yaml")
	f.must(err)
	return model.Expand(r, overrides)
}

// records returns the records of a valid recipe as a host stage would read them, and their text.
func (f folder) records(text string, overrides ...model.Override) (records model.Records, wire string) {
	f.Helper()
	x, err := f.expand(text, overrides...)
	f.must(err)
	data, err := json.Marshal(x.Records(execution))
	f.must(err)
	f.must(json.Unmarshal(data, &records))
	return records, string(data)
}

func (f folder) compile(records model.Records) *model.Program {
	f.Helper()
	p, err := model.Compile(new(document.Files), records)
	f.must(err)
	return p
}

func (f folder) program(text string, overrides ...model.Override) *model.Program {
	f.Helper()
	records, _ := f.records(text, overrides...)
	return f.compile(records)
}

// specOf binds a node, and returns the texts in its Spec, each followed by a bar.
func (f folder) specOf(run *model.Run, n *model.Node) string {
	f.Helper()
	b, err := run.Bind(n)
	f.must(err)
	return textsIn(reflect.ValueOf(b.Spec))
}

func textsIn(v reflect.Value) (all string) {
	switch v.Kind() {
	case reflect.String:
		return v.String() + "|"
	case reflect.Pointer:
		return textsIn(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			all += textsIn(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			all += textsIn(v.Field(i))
		}
	}
	return all
}

func (f folder) contains(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (f folder) fails(err error, parts ...string) {
	f.Helper()
	if err == nil {
		f.Fatalf("no error, want %q", parts)
	}
	f.contains(err.Error(), parts...)
}

func labels(p *model.Program) string {
	var all []string
	for _, n := range p.Nodes {
		all = append(all, n.Label())
	}
	return strings.Join(all, " ")
}

// command is a line of `resources` that runs /bin/true.
func command(id, more string) string {
	return "- {id: " + id + ", type: command, with: {program: /bin/true}, " + more + "}\n"
}

package schema

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// checker compiles a schema, which also checks it against its draft, and returns a function that validates JSON text.
func checker(t *testing.T, name string) func(text []byte) error {
	t.Helper()
	text, err := JSON(name)
	if err != nil {
		t.Fatal(err)
	}
	parse := func(text []byte) any {
		doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		return doc
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(name, parse(text)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile(name)
	if err != nil {
		t.Fatal(err)
	}
	return func(text []byte) error { return compiled.Validate(parse(text)) }
}

func TestAMistypedNameGetsTheNearest(t *testing.T) {
	if _, err := JSON("recipes"); err == nil || !strings.Contains(err.Error(), "did you mean") {
		t.Error(err)
	}
}

// TestEveryConstantOfTheStreamIsInItsSchema reads the source, since Go cannot list a type's constants.
func TestEveryConstantOfTheStreamIsInItsSchema(t *testing.T) {
	described := map[string][]string{}
	for typ, values := range valuesOfType {
		described[typ.Name()] = values
	}
	for _, forms := range records {
		described["Kind"] = append(described["Kind"], string(forms[0].Kind()))
	}
	declared := map[string][]string{}
	files, _ := filepath.Glob("../../stream/*.go")
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for n := range ast.Preorder(file) {
			if spec, ok := n.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				typ, isNamed := spec.Type.(*ast.Ident)
				if literal, ok := spec.Values[0].(*ast.BasicLit); ok && isNamed {
					text, _ := strconv.Unquote(literal.Value)
					declared[typ.Name] = append(declared[typ.Name], text)
				}
			}
		}
	}
	if len(declared) != len(described) {
		t.Errorf("the stream has %d sets of constants and the schema %d", len(declared), len(described))
	}
	for typ, values := range declared {
		if !slices.Equal(slices.Sorted(slices.Values(values)), slices.Sorted(slices.Values(described[typ]))) {
			t.Errorf("%s is %q in the stream and %q in the schema", typ, values, described[typ])
		}
	}
}

func TestStreamSchemaJudgesKnownKindsOnly(t *testing.T) {
	check := checker(t, "stream")
	for line, valid := range map[string]bool{
		`{"record": "begin", "version": 1, "extra": true}`:                        true,
		`{"record": "mine", "anything": []}`:                                      true,
		`{"record": "progress", "stage": "resolve", "state": "start", "done": 0}`: true,
		`{"record": "outcome", "recipe": "r", "host": "h", "status": "success"}`:  true,
		`{"record": "outcome", "recipe": "r", "host": "h", "status": "fine"}`:     false,
		`{"record": "outcome", "status": "success"}`:                              false,
		`{"record": "error", "kind": "schema"}`:                                   false,
		`{"version": 1}`:                                                          false,
	} {
		if err := check([]byte(line)); (err == nil) != valid {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestReportSchemaHoldsDocumentsToTheContract(t *testing.T) {
	const plan = `{"mode": "plan", "status": "success", "handlers": [], "handlers_pending": [], "manager_reloads": [],
		"facts": {"hostname": "", "os_name": "", "os_family": "", "os_version": "", "arch": ""},
		"resources": [{"id": "a", "type": "file", "loop_index": null, "origin": "", "sensitive": false, "unknown": false,
			"execution": "not_run", "change": "changed", "verification": "not_performed", "disposition": "normal",
			"reason": null, "notes": [], "diff": {"type": "text", "removed": [], "added": ["x"]}}]}`
	check := checker(t, "report")
	if err := check([]byte(plan)); err != nil {
		t.Fatal(err)
	}
	for good, bad := range map[string]string{
		`"notes": []`: `"notes": null`, `"removed": [],`: ``, `"changed"`: `"maybe"`, `"success"`: `"drift"`, `"loop_index": null,`: ``,
	} {
		if check([]byte(strings.Replace(plan, good, bad, 1))) == nil {
			t.Errorf("a document with %q for %q passes", bad, good)
		}
	}
}

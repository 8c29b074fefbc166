package stream_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestTheManualHasALineWithAllTheFieldsOfEachType(t *testing.T) {
	page, err := os.ReadFile("../../docs/stream.md")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(page), "\n")
	files, _ := filepath.Glob("*.go")
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, is := node.(*ast.TypeSpec)
			if !is || !spec.Name.IsExported() {
				continue
			}
			fields := jsonFields(spec)
			hasAll := func(line string) bool {
				return !slices.ContainsFunc(fields, func(f string) bool { return !strings.Contains(line, "`"+f+"`") })
			}
			if !slices.ContainsFunc(lines, hasAll) {
				t.Errorf("no line has the fields of %s: %s", spec.Name, strings.Join(fields, ", "))
			}
		}
	}
}

func jsonFields(spec *ast.TypeSpec) (names []string) {
	for node := range ast.Preorder(spec) {
		if f, is := node.(*ast.Field); is && f.Tag != nil {
			name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(f.Tag.Value, "`")).Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}

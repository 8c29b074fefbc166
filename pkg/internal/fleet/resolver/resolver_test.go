package resolver

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/stream"
)

func TestNoLineWithASensitiveValueIsQuotable(t *testing.T) {
	// Lines that hold "canary" must stay hidden, and those that hold "shown" must not.
	for name, text := range map[string]string{
		"plain.yaml":      "version: 1\nresources: [shown",
		"mixed.yaml":      "vars:\n  a: {value: canary, sensitive: true}\n  b: shown\n  c: {value: shown, sensitive: false}\n  db_password: canary\n",
		"block.yaml":      "resources:\n- with:\n    content: |\n      canary\n    mode: canary\n  sensitive: yes\n- id: shown\n",
		"misspelled.yaml": "vars:\n  a:\n    value: canary\n    sensative: true\n",
		"tail.yaml":       "resources: [{sensitive: true, with: 'x\n  canary'}, {id: b}]\n",
		"alias.yaml":      "vars:\n  a: &x canary\n  b: {value: *x, sensitive: true}\n",
		"broken.yaml":     "vars:\n  a:\n\tvalue: canary\n    sensitive: true\n",
		"one.json":        `{"vars": {"b": 1, "a": {"value": "canary", "sensitive": true}}}`,
		"table.toml":      "[vars.a]\nvalue = 'canary'\nsensitive = true\n",
		"hosts.yaml":      "hosts:\n  a:\n    vars:\n      key: canary\n",
		"indented.yaml":   "  hosts:\n    a: {vras: {key: canary}}\n",
		"targets.toml":    "version = 1\n[[resources]]\n[vars]\na = 'shown'\n[targets]\nhosts = ['shown']\n",
		"states.sls":      "hosts:\n  user.present:\n    groups: [shown]\n",
		"returns.yaml":    "vars:\r  a: {value: canary, sensitive: true}\r",
		"template.conf":   "version: canary {{\n",
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(text, "\n") {
			problems := []stream.Problem{{File: path, Line: i + 1}}
			allowQuotes(problems, "")
			if quotable := problems[0].Quotable; quotable && strings.Contains(line, "canary") || !quotable && strings.Contains(line, "shown") {
				t.Errorf("%s: %q has quotable = %v", name, line, quotable)
			}
		}
	}
}

func TestARefusalListsEachProblemOnce(t *testing.T) {
	first, second := diag.Errorf(diag.Position{File: "a", Line: 1}, "first"), diag.Errorf(diag.Position{File: "a", Line: 2}, "second")
	got := Request{}.Refusal(errors.Join(first, second, first))
	if len(got.Problems) != 2 || got.Message != "a:1: first (and 1 more)" || got.Class != stream.ClassSchema {
		t.Errorf("got %+v", got)
	}
}

func TestARefusalCountsTheProblemsThatItLeavesOut(t *testing.T) {
	var problems []error
	for line := range maxProblems + 3 {
		problems = append(problems, diag.Errorf(diag.Position{File: "a", Line: line + 1}, "wrong"))
	}
	if rest := (Request{}).Refusal(errors.Join(problems...)).Problems[maxProblems:]; len(rest) != 1 || !strings.HasPrefix(rest[0].Message, "3 more") {
		t.Errorf("got %+v", rest)
	}
}

func TestTwoNamesForOneMachineAreRefused(t *testing.T) {
	for _, c := range []struct {
		a, b stream.SSH
		same bool
	}{
		{stream.SSH{Address: "Web.invalid.", User: "a"}, stream.SSH{Address: "web.invalid", User: "b"}, true},
		{stream.SSH{Address: "::1"}, stream.SSH{Address: "0:0::1"}, true},
		{stream.SSH{Address: "web", Port: 22}, stream.SSH{Address: "web", Port: 23}, false},
		{stream.SSH{Address: "web", Jump: &stream.SSH{Address: "east"}}, stream.SSH{Address: "web", Jump: &stream.SSH{Address: "west"}}, false},
	} {
		if err := distinct([]string{"a", "b"}, map[string]*stream.SSH{"a": &c.a, "b": &c.b}); (err != nil) != c.same {
			t.Errorf("%+v and %+v: %v", c.a, c.b, err)
		}
	}
}

func TestABundlesRunIDIsAFileName(t *testing.T) {
	if got := bundleRunID("run", 1, "../web site/é.yaml"); got != "run-02-.._web_site__.yaml" {
		t.Errorf("got %q", got)
	}
}

package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func connect(t *testing.T, s *sdk.Server) *sdk.ClientSession {
	t.Helper()
	near, far := sdk.NewInMemoryTransports()
	if _, err := s.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

// call returns the text of a tool's reply, which starts with "error: " if it failed.
func call(t *testing.T, session *sdk.ClientSession, tool, arguments string, texts ...string) string {
	t.Helper()
	var quoted []any
	for _, text := range texts {
		encoded, _ := json.Marshal(text)
		quoted = append(quoted, encoded)
	}
	reply, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, quoted...))})
	if err != nil {
		t.Fatal(err)
	}
	text := reply.Content[0].(*sdk.TextContent).Text
	if reply.IsError {
		return "error: " + text
	}
	if reply.StructuredContent == nil {
		t.Errorf("%s gave no structured content", tool)
	}
	return text
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in %s", part, got)
		}
	}
}

func TestValidationTakesEachFormatAndLocatesProblems(t *testing.T) {
	session := connect(t, newServer(nil))
	for text, want := range map[string]string{
		"# a = b\nversion: 1\nresources: [{id: a, type: directory, with: {path: /a}}]":                   `"resources":1`,
		"# site\r\n\r\nversion = 1\r\n[[resources]]\nid = 'a'\ntype = 'directory'\nwith = {path = '/a'}": `"resources":1`,
		"{\n\t\"version\": 1\n}": `"valid":true`,
		"version: 1\nresources:\n  - id: a\n    type: directory\n    with: {path: /a, mdoe: 755}": `"column":22,"line":5`,
		"version = 1\nresources = ?":       `"line":2`,
		"":                                 `"valid":false`,
		strings.Repeat("#", maxManifest+1): "larger than 4 MiB",
	} {
		wantAll(t, call(t, session, "sinter_validate_manifest", `{"manifest": %s}`, text), want)
	}
}

func TestInspectionGivesTheOrderAndNoValues(t *testing.T) {
	got := call(t, connect(t, newServer(nil)), "sinter_inspect_manifest", `{"manifest": %s}`, `
version: 1
vars: {token: {value: hush-hush, sensitive: true}}
resources:
  - {id: second, type: file, with: {path: /a/b, content: "{{ vars.token }}"}, depends_on: [first], notify: [h]}
  - {id: first, type: directory, with: {path: /a}}
handlers: [{id: h, service: cron, action: restart}]`)
	wantAll(t, got, `"depends_on":["first"]`, `"notify":["h"]`, `{"name":"token","sensitive":true}`, `"service":"cron"`)
	if strings.Contains(got, "hush") || strings.Index(got, `"id":"first"`) > strings.Index(got, `"id":"second"`) {
		t.Error(got)
	}
}

func TestAnOfflinePlanFollowsTheFactsAndSaysWhatItIs(t *testing.T) {
	session := connect(t, newServer(nil))
	const text = `
version: 1
resources:
  - {id: web, type: package, with: {name: nginx, state: present}, when: 'facts.os.family == "redhat"'}
  - {id: motd, type: file, with: {path: /etc/motd, content: hello}}`
	plan := func(where string) string {
		return call(t, session, "sinter_plan", `{"manifest": %s, "sudo": true`+where+`}`, text)
	}
	for name, preset := range presets {
		got := plan(`, "target": "` + name + `"`)
		wantAll(t, got, `"offline":true`, `"status":"success"`, `"change":"changed"`, `{"type":"redacted"}`)
		if strings.Contains(got, "skipped_by_condition") != (preset.Family == "debian") {
			t.Errorf("%s: %s", name, got)
		}
	}
	wantAll(t, plan(`, "facts": {"os_id": "almalinux", "arch": "arm64"}`), `"os_family":"redhat"`, `"arch":"aarch64"`)
	wantAll(t, plan(`, "target": "rocky9", "facts": {"hostname": "db"}`), `"hostname":"db"`, "Rocky")
	wantAll(t, plan(`, "target": "rocky"`), "error: ", "rocky9")
	wantAll(t, call(t, session, "sinter_plan", `{"manifest": %s, "target": "rocky9"}`, text), offlineNote+noSudoNote)
	wantAll(t, plan(""), "error: give a target")
}

func TestPlatformsAreClassified(t *testing.T) {
	session := connect(t, newServer(nil))
	for text, want := range map[string]string{
		"ID=linuxmint\r\nID_LIKE=\"ubuntu debian\"\r\n": `"family":"debian","package_manager":"apt"`,
		"ID=\"rocky\"":    `"family":"redhat","package_manager":"dnf"`,
		"ID=alpine":       `"family":"alpine","package_manager":null`,
		"/etc/os-release": "error: ",
	} {
		wantAll(t, call(t, session, "sinter_classify_platform", `{"os_release": %s}`, text), want)
	}
}

func TestRecipeTextReadsNoControllerFile(t *testing.T) {
	session := connect(t, newServer(nil))
	path := filepath.Join(t.TempDir(), "private.yaml")
	file := func(with string) string { return "resources: [{id: a, type: file, with: {path: /a, " + with + "}}]" }
	for _, body := range []string{
		"include: [PATH]",
		file("source: PATH"),
		"resources: [{id: a, type: tree, with: {path: /a, source: {git: PATH}}}]",
		file("content: {secret: private.yaml}"),
		file("content: {ref: {file: PATH, pointer: /vars/v}}"),
		"resources: [{id: a, type: template, with: {path: /a, source: PATH, engine: jinja}}]",
		"resources: [{id: a, type: user, with: {name: a, password_hash: {secret: private.yaml}}}]",
		"vars: {v: {secret: private.yaml}}",
		"vars: {v: {value: {secret: private.yaml}}}\n" + file(`content: "{{ vars.v }}"`),
		"vars: {v: {value: {secret: private.yaml}, sensitive: true}}\n" + file(`content: "{{ vars.v }}"`),
		"vars: {v: {ref: {file: PATH, pointer: /vars/v}}}\n" + file(`content: "{{ vars.v }}"`),
		"vars: {v: {path: /a, source: PATH}}\nresources: [{id: a, type: file, with: '{{ vars.v }}'}]",
		"resources: [{id: a, type: file, loop: [{secret: private.yaml}], with: {path: /a, content: '{{ item }}'}}]",
	} {
		t.Chdir(filepath.Dir(path))
		plan := func() string {
			return call(t, session, "sinter_plan", `{"manifest": %s, "target": "debian12"}`, "version: 1\n"+strings.ReplaceAll(body, "PATH", path))
		}
		without := plan()
		if err := os.WriteFile(path, []byte("version: 1\nvars: {v: hush}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if with := plan(); with != without || !strings.HasPrefix(with, "error: ") {
			t.Errorf("%s\nwithout the file: %s\nwith it: %s", body, without, with)
		}
		os.Remove(path)
	}
}

func TestRecipeTextFetchesNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request arrived") }))
	defer server.Close()
	session := connect(t, newServer(nil))
	for _, from := range []string{`{url: "URL", sha256: ` + strings.Repeat("a", 64) + `}`, `{git: "URL"}`} {
		recipe := "version: 1\nresources: [{id: a, type: tree, with: {path: /a, source: " + strings.Replace(from, "URL", server.URL, 1) + "}}]"
		wantAll(t, call(t, session, "sinter_plan", `{"manifest": %s, "target": "debian12"}`, recipe), "cannot use a source")
	}
}

func TestAPanickingToolLeavesTheServerUp(t *testing.T) {
	s := newServer(nil)
	add(s, func(context.Context, struct{}) (about, error) { panic("hush") }, sdk.Tool{Name: "broken"})
	session := connect(t, s)
	if got := call(t, session, "broken", "{}"); !strings.HasPrefix(got, "error: ") || strings.Contains(got, "hush") {
		t.Error(got)
	}
	wantAll(t, call(t, session, "sinter_list_targets", "{}"), `{"targets":[]}`)
}

func TestFaultyLinesAreAnsweredAndTheServerReadsOn(t *testing.T) {
	in := strings.Join([]string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		`{"jsonrpc":`, "\xff\x00", "", "[]", "null",
		strings.Repeat("x", maxMessage+1),
		`{"id":"old","method":"ping"}`,
		`{"jsonrpc":"2.0","id":2}`,
		`{"jsonrpc":"2.0","id":3,"method":"nothing"}`,
		`{"jsonrpc":"2.0","id":4,"method":"tools/call"}`,
		`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"sinter_plan","arguments":[]}}`,
		`{"jsonrpc":"2.0","id":6,"method":"tools/call","params":{"name":"sinter_plan","arguments":null}}`,
		`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"sinter_get_version"}}`,
	}, "\r\n")
	var out bytes.Buffer
	if err := newServer(nil).Run(t.Context(), newWire(t.Context(), strings.NewReader(in), &out)); err != nil {
		t.Fatal(err)
	}
	got := out.String()
	wantAll(t, got, "-32700", "too long", `"id":"old","error"`, `"id":2,"error"`, `"id":3,"error"`, `"id":4,"error"`, `"structuredContent":{"name":"sinter"`)
	if strings.Count(got, "\n") != 13 || strings.Count(got, `"isError":true`) != 2 {
		t.Error(got)
	}
}

func TestAClientIsToldOfEveryType(t *testing.T) {
	wantAll(t, connect(t, newServer(nil)).InitializeResult().Instructions, "(alternative, authorized_keys, ", " sysctl, ", " user)")
}

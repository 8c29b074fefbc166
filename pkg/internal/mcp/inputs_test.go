package mcp

import (
	"strings"
	"testing"
)

func TestRecipeTextMayHaveInputsButNoComponents(t *testing.T) {
	session := connect(t, newServer(nil))
	const required = `{version: 1, inputs: {name: {type: string}}, computed: {home: "/srv/{{ vars.name }}"},
resources: [{id: a, type: directory, with: {path: "{{ vars.home }}"}, tags: [web]}]}`
	defaulted := strings.Replace(required, "string}", "string, default: shop}", 1)
	ask := func(tool, text string) string { return call(t, session, tool, `{"manifest": %s}`, text) }
	wantAll(t, ask("sinter_validate_manifest", required), `"valid":true`)
	wantAll(t, ask("sinter_inspect_manifest", required), "error: ", "give it a default")
	wantAll(t, ask("sinter_inspect_manifest", defaulted), `"tags":["web"]`, `"name":"home"`)
	wantAll(t, call(t, session, "sinter_plan", `{"manifest": %s, "target": "debian12"}`, defaulted), "/srv/shop")
	wantAll(t, ask("sinter_validate_manifest", "{version: 1, resources: [{id: a, use: other.yaml}]}"), `"valid":false`, "cannot use a component")
	wantAll(t, ask("sinter_validate_manifest", `{version: 1, vars: {a: "/{{ vars.b }}"}, resources: [{id: a, type: file, with: {path: "{{ vars.a }}"}}]}`), `"valid":true`, "under computed")
}

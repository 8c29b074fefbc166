package mcp

import "testing"

func TestRecipeTextSeesOnlyItsOwnHostAndNoGuessedFact(t *testing.T) {
	session := connect(t, newServer(nil))
	recipe := func(resource string) string { return "version: 1\nresources: [{id: a, type: file, " + resource + "}]" }
	plan := func(resource string) string {
		return call(t, session, "sinter_plan", `{"manifest": %s, "target": "debian12", "sudo": true}`, recipe(resource))
	}
	wantAll(t, plan(`with: {path: "/etc/in{{ inventory.host.groups | length }}", content: x}`), `"subject":"/etc/in0"`)

	const group = `loop: "{{ inventory.groups.web }}", with: {path: "/etc/{{ item.name }}", content: x}`
	wantAll(t, call(t, session, "sinter_validate_manifest", `{"manifest": %s}`, recipe(group)), `"valid":true`)
	wantAll(t, plan(group), "error: ", "inventory.groups.web")
}

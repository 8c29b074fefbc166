package mcp

import (
	"testing"

	"github.com/sinter/sinter/pkg/stream"
)

func TestRecipeTextSeesOnlyItsOwnHostAndNoGuessedFact(t *testing.T) {
	session := connect(t, newServer(nil))
	recipe := func(resource string) string { return "version: 1\nresources: [{id: a, type: file, " + resource + "}]" }
	plan := func(resource string) string {
		return call(t, session, "sinter_plan", `{"manifest": %s, "target": "debian12", "sudo": true}`, recipe(resource))
	}
	wantAll(t, plan(`with: {path: "/etc/in{{ inventory.host.groups | length }}", content: x}`), `"subject":"/etc/in0"`)
	wantAll(t, plan(`with: {path: /etc/a, content: "{{ facts.cpus }}"}`), `"status":"success"`, `"unknown":true`)
	wantAll(t, plan(`when: facts.memory_mb > 1, with: {path: /etc/a, content: x}`), `"status":"success"`, `"unknown":true`)

	const group = `loop: "{{ inventory.groups.web }}", with: {path: "/etc/{{ item.name }}", content: x}`
	wantAll(t, call(t, session, "sinter_validate_manifest", `{"manifest": %s}`, recipe(group)), `"valid":true`)
	wantAll(t, plan(group), "error: ", "inventory.groups.web")
}

func TestRecipeTextCannotReadARealTargetsAddress(t *testing.T) {
	for expression, refused := range map[string]bool{"facts.ipv4 | b64encode": true, "facts.fqdn": true, "facts | to_json": true, "facts['inter' ~ 'faces'] | length": true, "facts.cpus": false} {
		text := "version: 1\nresources: [{id: a, type: file, with: {path: /a, content: \"{{ " + expression + " }}\"}}]"
		if _, err := newObservation(manifest{text}, stream.Run{Mode: stream.ModePlan}, target{name: "web", ssh: new(stream.SSH)}); (err != nil) != refused {
			t.Errorf("%s: got %v", expression, err)
		}
	}
}

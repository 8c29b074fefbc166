package model_test

import (
	"encoding/json"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/stream"
)

// twoWebHosts returns the view that web1 has of itself and web2.
func (f folder) twoWebHosts(thorough bool) model.InventoryView {
	f.Helper()
	web := []string{"web"}
	inv, err := model.NewInventory(&stream.Inventory{Groups: web, Hosts: []stream.InventoryHost{{Name: "web1", Groups: web}, {Name: "web2", Groups: web}}}, "r")
	f.must(err)
	return model.InventoryView{Inventory: inv, Host: "web1", Thorough: thorough}
}

// expandInFleet returns the records of a recipe for one of two web hosts, as text.
func (f folder) expandInFleet(text string, thorough bool) (string, error) {
	f.Helper()
	f.write("r.yaml", "version: 1\n"+text)
	r, err := recipe.Load(new(document.Files), "r.yaml")
	f.must(err)
	x, err := model.ExpandWith(r, nil, f.twoWebHosts(thorough))
	if err != nil {
		return "", err
	}
	data, err := json.Marshal(x.Records(execution))
	return string(data), err
}

func TestPostponingVarsOverOtherHostsChangesNoRecord(t *testing.T) {
	f := newFolder(t)
	f.component("c.yaml", `inputs: {peer: {type: string}}
handlers: [{id: h, command: {program: /join, args: ["{{ vars.peer }}"]}}]`)
	const computed = `computed: {peers: "{{ inventory.groups.web | map(attribute='name') }}", first: "{{ vars.peers[0] }}"}
resources:
`
	for _, resources := range []string{
		`- {id: a, type: file, with: {path: /a, content: "{{ vars.peers | join }}"}}`,
		`- {id: a, type: file, with: {path: "/{{ vars.first }}"}}`,
		`- {id: a, type: file, loop: "{{ vars.peers }}", with: {path: "/{{ item }}"}}`,
		`- {id: a, use: c.yaml, loop: [0, 1, 0], with: {peer: "{{ vars.peers[item] }}"}}`,
		`- {id: a, type: file, when: vars.first == "db", with: {path: "/{{ vars.first.x }}"}}`,
	} {
		want, err := f.expandInFleet(computed+resources, true)
		f.must(err)
		got, err := f.expandInFleet(computed+resources, false)
		f.must(err)
		f.equal(got, want)
	}
}

func TestOnlyAThoroughCheckComputesAVarThatNoRecordNeeds(t *testing.T) {
	f := newFolder(t)
	const text = `computed: {third: "{{ inventory.groups.web[2].name }}"}`
	_, err := f.expandInFleet(text, true)
	f.fails(err, "r.yaml:2")
	_, err = f.expandInFleet(text, false)
	f.must(err)
}

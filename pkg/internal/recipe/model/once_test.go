package model_test

import (
	"fmt"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/stream"
)

func TestWhatNamesOnlyGroupsIsComputedOnceForAllHosts(t *testing.T) {
	f := newFolder(t)
	f.write("r.yaml", `version: 1
computed: {last: "{{ inventory.groups.web | map(attribute='name') | max }}"}
resources:
`+command("all", `when: "inventory.groups.web | selectattr('name', 'eq', 'web1') | list | length == 1"`)+
		command("one", `when: "inventory.host.name == vars.last and inventory.groups.web | length > 1"`))
	r, err := recipe.Load(new(document.Files), "r.yaml")
	f.must(err)
	const hosts = 1000
	record := &stream.Inventory{Groups: []string{"web"}}
	for i := range hosts {
		record.Hosts = append(record.Hosts, stream.InventoryHost{Name: fmt.Sprint("web", i), Groups: record.Groups})
	}
	inventory, err := model.NewInventory(record, "r")
	f.must(err)
	conditionsOn := func(host string) (all string) {
		view := model.InventoryView{Inventory: inventory, Host: host}
		x, err := model.ExpandWith(r, nil, view)
		f.must(err)
		records := x.Records(execution)
		records.Inventory = view
		p := f.compile(records)
		for _, n := range p.Nodes {
			holds, err := model.NewRun(p, debian, model.Sources{}).Condition(n)
			f.must(err)
			all += holds.Text + " "
		}
		return all
	}
	f.equal(conditionsOn("web999"), "true true ")
	f.equal(conditionsOn("web0"), "true false ")
	// Going through the group allocates at least once for each host, and each stage would do so twice or more.
	if allocations := testing.AllocsPerRun(1, func() { conditionsOn("web1") }); allocations > 4*hosts {
		t.Errorf("a further host takes %.0f allocations", allocations)
	}
}

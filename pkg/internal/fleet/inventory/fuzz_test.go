package inventory

import (
	"slices"
	"testing"

	"github.com/sinter/sinter/pkg/internal/syntax/document"
)

func FuzzAPatternSelectsOnlyHostsOfTheInventory(f *testing.F) {
	f.Add("defaults: {user: u, vars: {a: 1}}\nhosts: {w1: {vars: {a: 2}}, w2: }\ngroups: {web: {hosts: [w1], children: [db], priority: 1}, db: {hosts: [w2]}}", "w*,!db")
	f.Add(`{"_meta": {"hostvars": {"w1": {"ansible_port": 22, "v": {"__ansible_vault": "x"}}}}, "all": {"children": ["web"]}, "web": {"hosts": ["w1"]}}`, "E@^w.$")
	f.Fuzz(func(t *testing.T, written, pattern string) {
		doc, err := document.Parse("hosts.yaml", []byte(written))
		if err != nil {
			return
		}
		inv, err := Decode(Source{File: "hosts.yaml"}, doc)
		if err != nil {
			return
		}
		for _, choose := range []func(string) (Choice, error){inv.Limit, inv.Match} {
			choice, _ := choose(pattern)
			for host := range choice {
				if !slices.Contains(inv.Names(), host) {
					t.Errorf("%q selects %q", pattern, host)
				}
				for _, name := range inv.VarNames(host) {
					inv.Var(host, name, false)
				}
			}
		}
	})
}

package inventory

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/stream"
)

const fleet = `
hosts:
  web01: {address: a.invalid, port: "2200", user: me, known_hosts: keys/known, identity_files: [~/key, /key]}
  web02: {vars: {tier: own}}
  db01:
  007:
groups:
  web: {hosts: [web01, web02], vars: {tier: web, port: 80, limits: {a: 1, b: 2}}}
  edge: {hosts: [web01, web02], vars: {tier: edge, port: "80", limits: {b: 2, a: 1}}}
  none: {hosts: []}
`

func decode(text string) (*Inventory, error) {
	doc, err := document.Parse("site/hosts.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	return Decode(Source{File: "site/hosts.yaml"}, doc)
}

func sample(t *testing.T) *Inventory {
	t.Helper()
	inv, err := decode(fleet)
	if err != nil {
		t.Fatal(err)
	}
	return inv
}

func TestAMalformedInventoryNamesThePlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"hosts: {}":                                      "1:8: the inventory has no hosts",
		"version: 1\nresources: []":                      "an inventory is needed here",
		"hosts: [a]":                                     "must be a map",
		"hosts: {a: {adress: x}}":                        `1:13: unknown field "adress" in hosts.a (did you mean "address"?)`,
		"hosts: {a: {address: ''}}":                      "address of host a is empty",
		"hosts: {a: {port: 0}}":                          "from 1 to 65535",
		"hosts: {a: {address: 'x:22'}}":                  "give a port separately",
		"hosts: {'web[1:3]': }":                          "cannot name a host",
		"hosts: {a: {vars: {v: }}}":                      "this var has no value",
		"hosts: {web: }\ngroups: {g: {hosts: [wbe]}}":    `2:22: group g lists the host "wbe", which the inventory does not define (did you mean "web"?)`,
		"hosts: {a: }\ngroups: {g: {hosts: [a, a]}}":     "twice",
		"hosts: {a: }\ngroups: {g: {hosts: [a, ~]}}":     "must be text",
		"hosts: {a: }\ngroups: {g: {children: [a]}}":     "which is a host: move it to hosts",
		"hosts: {a: }\ngroups: {g: {hosts: [g]}}":        "which is a group: move it to children",
		"hosts: {a: }\ngroups: {g: {vars: {}}}":          `needs the field "hosts" or "children"`,
		"hosts: {a: }\ngroups: {web: {children: [wbe]}}": `2:27: group web lists the child "wbe", which the inventory does not define (did you mean "web"?)`,
		"hosts: {a: }\ngroups: {g: {children: [g]}}":     "2:24: children form a cycle: g -> g",
		"hosts: {a: }\ngroups: {x: {children: [y]}, y: {children: [z]}, z: {children: [x]}}": "x -> y -> z -> x",
		"hosts: {a: }\ngroups: {g: {hosts: [], priority: high}}":                             "priority must be a whole number",
		"hosts: {a: }\ndefaults: {address: x}":                                               `unknown field "address" in defaults`,
		"hosts: {a: }\ndefaults: {user: ''}":                                                 "user of defaults is empty",
		"hosts: {a: }\ndefaults: {user: -x}":                                                 "is not a user name",
		"hosts: {a: }\ndefaults: {vars: {v: }}":                                              "this var has no value",
	} {
		if _, err := decode(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
}

func TestOnlyTheFirstWrongNamesAreLookedFor(t *testing.T) {
	doc, err := document.Parse("hosts.yaml", []byte("hosts: {web: }\ngroups: {all: {hosts: ["+strings.Repeat("wbe, ", 100)+"]}}"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = Decode(Source{File: "hosts.yaml"}, doc)
	if text := err.Error(); strings.Count(text, "does not define") != 100 || strings.Count(text, "did you mean") != maxHints {
		t.Error(text)
	}
}

func TestPathsStartAtTheInventory(t *testing.T) {
	want := sshconfig.Request{Host: "a.invalid", Port: 2200, User: "me", KnownHosts: "site/keys/known", IdentityFiles: []string{"~/key", "/key"}}
	if got, _ := sample(t).Request("web01", sshconfig.Request{}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestTargetsSelectAUnionWithReasons(t *testing.T) {
	got, err := sample(t).Targets(stream.Targets{Hosts: []string{"007", "web01"}, Groups: []string{"web"}})
	want := Choice{"007": {"host:007"}, "web01": {"host:web01", "group:web"}, "web02": {"group:web"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestPatterns(t *testing.T) {
	inv := sample(t)
	for _, c := range []struct {
		choose        func(string) (Choice, error)
		pattern, want string
	}{
		{inv.Match, "*", "007 db01 web01 web02"},
		{inv.Match, "web0[!1]", "web02"},
		{inv.Match, "L@db01,web02", "db01 web02"},
		{inv.Match, "E@web|0", "007 web01 web02"},
		{inv.Match, "N@edge", "web01 web02"},
		{inv.Limit, "db*, web", "db01 web01 web02"},
		{inv.Limit, "!web02", "007 db01 web01"},
		{inv.Limit, "!web, !db*", "007"},
		{inv.Limit, "!web02,edge", "web01"},
		{inv.Limit, "db01,!none", "db01"},
		{inv.Limit, "!wbe02", ""},
		{inv.Limit, "!", ""},
		{inv.Limit, "web:!web02", ""},
		{inv.Match, "web", ""},
		{inv.Match, "web[", ""},
		{inv.Match, "L@db01,db02", ""},
		{inv.Match, "E@", ""},
		{inv.Match, "E@(", ""},
		{inv.Match, "N@none", ""},
		{inv.Match, "G@os:Debian", ""},
		{inv.Limit, "web,bd01", ""},
		{inv.Limit, "web,", ""},
	} {
		choice, err := c.choose(c.pattern)
		got := strings.Join(slices.Sorted(maps.Keys(choice)), " ")
		if (err != nil) != (c.want == "") || err == nil && got != c.want {
			t.Errorf("%s gives %q, %v; want %q", c.pattern, got, err, c.want)
		}
	}
}

func TestGroupsMustAgreeUnlessTheHostDecides(t *testing.T) {
	inv := sample(t)
	if _, err := inv.Var("web01", "tier", false); err == nil || !strings.Contains(err.Error(), "edge and web disagree") {
		t.Errorf("got %v", err)
	}
	for _, c := range [][3]string{
		{"web02", "tier", "/hosts/web02/vars/tier"},
		{"web01", "port", "/groups/edge/vars/port"},
		{"web01", "limits", "/groups/edge/vars/limits"},
	} {
		if got, err := inv.Var(c[0], c[1], false); err != nil || got.Pointer != c[2] {
			t.Errorf("%v: got %+v, %v", c, got, err)
		}
	}
	if got, err := inv.Var("db01", "tier", false); got != nil || err != nil {
		t.Errorf("a host in no group has %+v, %v", got, err)
	}
}

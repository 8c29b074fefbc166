package inventory

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
)

const nested = `
defaults: {user: ops, port: 2200, identity_files: [keys/ops], vars: {zone: default, tier: default, motd: default}}
hosts:
  web01:
  web02: {user: own, port: 22, vars: {tier: own}}
  db01: {address: "dba@[2001:db8::1]"}
  "!odd":
groups:
  prod: {children: [apps], hosts: [db01, web01], priority: 9, vars: {tier: prod, zone: prod}}
  apps: {children: [web]}
  web: {hosts: [web02, web01], vars: {tier: web, size: web}}
  canary: {hosts: [web01], priority: 1, vars: {size: canary}}
  legacy: {hosts: [web02], priority: -1, vars: {size: legacy}}
`

func mustDecode(t *testing.T, text string) *Inventory {
	t.Helper()
	inv, err := decode(text)
	if err != nil {
		t.Fatal(err)
	}
	return inv
}

func TestAGroupTakesInItsChildrensHostsOnce(t *testing.T) {
	inv := mustDecode(t, nested)
	if got := fmt.Sprint(inv.Members("prod"), inv.GroupsOf("web02")); got != "[db01 web01 web02] [apps legacy prod web]" {
		t.Error(got)
	}
}

func TestVarsGoByHostThenChildThenPriorityThenDefaults(t *testing.T) {
	inv := mustDecode(t, nested)
	for _, c := range [][3]string{
		{"web02", "tier", "host"},
		{"web01", "tier", "group:web"},
		{"db01", "tier", "group:prod"},
		{"web02", "zone", "group:prod"},
		{"web01", "size", "group:canary"},
		{"web02", "size", "group:web"},
		{"web01", "motd", "defaults"},
	} {
		if got, err := inv.Var(c[0], c[1], false); err != nil || got.From != c[2] {
			t.Errorf("%v: got %+v, %v", c, got, err)
		}
	}
}

func TestSiblingsMustStillAgree(t *testing.T) {
	inv := mustDecode(t, "hosts: {h: }\ngroups: {p: {children: [a, b], vars: {v: 0}}, a: {hosts: [h], vars: {v: 1}}, b: {hosts: [h], vars: {v: 2}}}")
	if _, err := inv.Var("h", "v", false); !strings.Contains(fmt.Sprint(err), "the groups a and b disagree") {
		t.Error(err)
	}
}

func TestOptionsOutrankTheHostWhichOutranksDefaults(t *testing.T) {
	inv, keys := mustDecode(t, nested), []string{"site/keys/ops"}
	for _, c := range []struct {
		host        string
		given, want sshconfig.Request
	}{
		{"web01", sshconfig.Request{}, sshconfig.Request{Host: "web01", User: "ops", Port: 2200, IdentityFiles: keys}},
		{"web02", sshconfig.Request{}, sshconfig.Request{Host: "web02", User: "own", Port: 22, IdentityFiles: keys}},
		{"web02", sshconfig.Request{User: "me"}, sshconfig.Request{Host: "web02", User: "me", Port: 22, IdentityFiles: keys}},
		{"db01", sshconfig.Request{}, sshconfig.Request{Host: "dba@[2001:db8::1]", Port: 2200, IdentityFiles: keys}},
	} {
		if got, err := inv.Request(c.host, c.given); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v", c.host, got, err)
		}
	}
	if got := inv.Address("db01"); got != "2001:db8::1" {
		t.Error(got)
	}
}

func TestAHostWhoseNameStartsLikeAnExclusionCanBeChosen(t *testing.T) {
	if got, err := mustDecode(t, nested).Limit("!odd"); err != nil || len(got) != 1 || got["!odd"] == nil {
		t.Error(got, err)
	}
}

func TestGroupsThatMultiplyAreRefused(t *testing.T) {
	var text strings.Builder
	text.WriteString("hosts: {h: }\ngroups:\n  g0: {hosts: [h]}\n")
	for i := range 2100 {
		fmt.Fprintf(&text, "  g%d: {children: [g%d]}\n", i+1, i)
	}
	if _, err := decode(text.String()); !strings.Contains(fmt.Sprint(err), "limit of 2000000") {
		t.Error(err)
	}
}

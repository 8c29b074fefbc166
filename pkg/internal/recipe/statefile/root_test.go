package statefile

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/syntax/document"
)

func TestTheShortFormIsTheLongOne(t *testing.T) {
	long := mustLoad(t, "a: {pkg.installed: [name: vim], service.running: [enable: true, require: [pkg: a]]}")
	short := mustLoad(t, "a: {pkg: [installed, name: vim], service: [enable: true, running, require: [pkg: a]]}")
	for i, want := range long.Resources {
		if got := short.Resources[i]; got.ID.Text != want.ID.Text || show(got.With) != show(want.With) || len(got.Links) != len(want.Links) {
			t.Errorf("got %s %s, want %s %s", got.ID.Text, show(got.With), want.ID.Text, show(want.With))
		}
	}
}

func TestARootHoldsSaltSourcesAndDottedIncludes(t *testing.T) {
	mustLoad(t, "a: cmd.run",
		"salt/web/init.sls", "include: [common.base, .site]\n/a: {file.managed: [source: 'salt://files/a']}",
		"salt/web/site.sls", "site: cmd.run", "salt/common/base.sls", "base: cmd.run", "salt/web/common/base.sls", "nearby: cmd.run",
		"salt/out.sls", "/a: {file.managed: [source: 'salt://../s.sls']}\n/b: {file.managed: [source: 'salt://a?saltenv=dev']}")
	path, err := Root("salt").Find("web")
	if err != nil {
		t.Fatal(err)
	}
	r, err := Load(new(document.Files), path, "salt")
	if err != nil || r.Problems != nil {
		t.Fatal(err, r.Problems)
	}
	source, _ := r.Resources[2].With.Get("source")
	want, _ := filepath.Abs("salt/files/a")
	if got := r.Resources[0].ID.Text + " " + r.Resources[1].ID.Text + " " + source.Text; got != "cmd.run:base cmd.run:site "+want {
		t.Error(got)
	}
	r, _ = Load(new(document.Files), "salt/out.sls", "salt")
	if got := fmt.Sprint(r.Problems); !strings.Contains(got, "1:29: a salt:// source must name a file under") || !strings.Contains(got, "2:29: a salt:// source cannot have a query") {
		t.Error(got)
	}
}

func TestOnlyRealFunctionsOutrankACommand(t *testing.T) {
	for word, want := range map[string]bool{"service.running": true, "service.runing": true, "state.apply": true, "hosts.ini": false, "group.ini": false, "user.yaml": false, "deploy.sh": false} {
		if IsKnownFunction(word) != want {
			t.Errorf("%s: want %t", word, want)
		}
	}
}

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestABadSourceInALaterRecipeChangesNothing(t *testing.T) {
	t.Parallel()
	s := newSourceServer(t, nil)
	s.Sh("tar cPf out.tar ./app-1/../app-1/bin/app").Want(0)
	s.Write("site.yaml", "version: 1\nrecipes: [early.yaml, late.yaml]\n")
	s.Write("early.yaml", recipeOf(fmt.Sprintf("{id: first, type: directory, with: {path: %s}}", s.Path("first"))))
	late := func(kind, source, when string) {
		s.Write("late.yaml", recipeOf(fmt.Sprintf("{id: r, type: %s, when: '%s', with: {path: %s, source: %s}}", kind, when, s.Path("first/out"), source)))
	}
	wrong := fmt.Sprintf(`{url: "%s/app.tgz?{{ facts.arch }}", sha256: "%064d"}`, s.url, 0)
	for _, c := range []struct{ kind, source, says string }{
		{"file", wrong, "its sha256 is"},
		{"tree", s.source(s.url, "out.tar"), "would land outside"},
		{"tree", fmt.Sprintf(`{git: "%s/none", ref: "%040d"}`, s.url, 0), "cannot fetch the commit"},
		{"tree", strings.Replace(wrong, "//", "//me:CANARY@", 1), "it has another sha256"},
	} {
		late(c.kind, c.source, `facts.arch != "none"`)
		r := s.Sinter("apply", "site.yaml").Want(5).Says("nothing was changed: r of the recipe late", c.says)
		if strings.Contains(r.Stdout+r.Stderr, "CANARY") {
			t.Errorf("the password shows: %s%s", r.Stdout, r.Stderr)
		}
		s.Sh("! test -e first").Want(0)
	}
	late("tree", s.source(s.url, "out.tar"), `facts.arch == "none"`)
	s.Sinter("apply", "site.yaml").Want(0)
	late("file", s.source(s.url, "app.tgz"), "true")
	s.Sh("rmdir first && sinter apply site.yaml && cmp first/out app.tgz").Want(0)
}

func TestABadTreeForAnotherHostChangesNoHost(t *testing.T) {
	t.Parallel()
	s := newSourceServer(t, nil)
	first, _ := s.Host(), s.Host()
	s.Sh("tar cPf out.tar ./app-1/../app-1/bin/app").Want(0)
	s.Write("hosts.yaml", "hosts: {lab1: {}, lab2: {}}\n")
	s.Write("site.yaml", "version: 1\nrecipes: [db.yaml, web.yaml]\n")
	s.Write("db.yaml", recipeOf("{id: mark, type: directory, with: {path: /tmp/mark}}")+"targets: {hosts: [lab1]}\n")
	web := func(name string) {
		s.Write("web.yaml", recipeOf("{id: app, type: tree, with: {path: /tmp/app, source: "+s.source(s.url, name)+"}}")+"targets: {hosts: [lab2]}\n")
	}
	web("out.tar")
	s.Sinter("apply", "site.yaml", "--inventory", "hosts.yaml").Want(5).Says("nothing was changed: app of web @ lab2", "would land outside")
	first.Run("test ! -e /tmp/mark")
	web("app.tgz")
	s.Sinter("apply", "site.yaml", "--inventory", "hosts.yaml").Want(0)
	first.Run("test -d /tmp/mark")
}

func TestABadDownloadForAnotherHostChangesNoHost(t *testing.T) {
	t.Parallel()
	s := newSourceServer(t, nil)
	harness.Need(t, "age-keygen")
	first, second := s.Host(), s.Host()
	s.Write("hosts.yaml", "hosts: {lab1: {}, lab2: {}}\n")
	s.Write("site.yaml", "version: 1\nrecipes: [db.yaml, web.yaml]\n")
	s.Write("db.yaml", recipeOf("{id: mark, type: directory, with: {path: /tmp/mark}}")+"targets: {hosts: [lab1]}\n")
	s.Sh("printf app >app && printf CANARY >token && age-keygen -o key 2>/dev/null && sinter secrets encrypt -r $(age-keygen -y key) token").Want(0)
	s.Env = append(s.Env, "SINTER_IDENTITY="+s.Path("key"))
	gone := strings.Replace(s.source(s.url, "app"), "/app", "/gone", 1)
	apply := func(resource string) harness.Result {
		s.Write("web.yaml", recipeOf("{id: r, "+resource+"}")+"targets: {hosts: [lab2]}\nvars: {token: {secret: token.age}}\n")
		return s.Sinter("apply", "site.yaml", "--inventory", "hosts.yaml")
	}
	file := "type: file, with: {path: /tmp/app, source: " + gone + "}"
	for _, resource := range []string{
		file,
		file + `, when: 'facts.arch != "none"'`,
		strings.Replace(file, "//", "//me:{{ vars.token }}@", 1),
		"type: package, with: {name: agent, state: present, source: " + gone + "}",
		`type: repository, with: {name: shop, url: "file:/srv/shop", key: ` + gone + "}",
	} {
		if r := apply(resource).Want(5).Says("nothing was changed: r of web @ lab2", "404 Not Found"); strings.Contains(r.Stdout+r.Stderr, "CANARY") {
			t.Errorf("the password shows: %s%s", r.Stdout, r.Stderr)
		}
		first.Run("test ! -e /tmp/mark")
	}

	// A source that no host needs stops nothing, and is not even asked for while nothing changes.
	apply(file + `, when: 'facts.arch == "none"'`).Want(0)
	first.Run("rmdir /tmp/mark")
	second.Run("printf app >/tmp/app")
	apply(file).Want(0)
	before := s.requests.Load()
	if apply(file).Want(0); s.requests.Load() != before {
		t.Error("a converged fleet asked for a file that it has")
	}
}

func TestAPackageAndARepositorysKeyMayBeDownloads(t *testing.T) {
	t.Parallel()
	s := newSourceServer(t, nil)
	h := s.Host()
	s.Write("agent.deb", h.Run(`mkdir -p /tmp/agent/DEBIAN
printf 'Package: agent\nVersion: 1.0\nArchitecture: all\nMaintainer: none\nDescription: test\n' >/tmp/agent/DEBIAN/control
dpkg-deb --build /tmp/agent /tmp/agent.deb >/dev/null
base64 /tmp/agent.deb`))
	s.Sh("base64 -d agent.deb >latest && cp '" + harness.Checkout() + "/e2e/testdata/repository-key.asc' key").Want(0)
	declare := func(deb, key string) {
		s.Write("r.yaml", recipeOf(
			"{id: first, type: directory, with: {path: /srv/first}}",
			"{id: agent, type: package, with: {name: agent, state: present, source: "+deb+"}}",
			`{id: shop, type: repository, with: {name: shop, url: "file:/srv/shop", enabled: false, key: `+key+"}}"))
	}
	deb, key := s.source(s.url, "latest"), s.source(s.url, "key")
	apply := []string{"apply", "r.yaml", "--host", "lab1", "--sudo"}
	declare(strings.Replace(deb, "/latest", "/key", 1), key)
	s.Sinter(apply...).Want(5).Says("FAILED  agent", "its sha256 is")
	declare(deb, strings.Replace(key, "/key", "/gone", 1))
	s.Sinter(apply...).Want(5).Says("FAILED  shop", "404 Not Found")
	h.Run("test ! -e /srv/first && ! dpkg -s agent")

	declare(deb, key)
	before := s.requests.Load()
	packagesConverge(t, s.Workspace, "r.yaml", 3)
	h.Run("dpkg -s agent && grep 'BEGIN PGP PUBLIC KEY' /etc/apt/keyrings/sinter-shop.asc")
	if got := s.requests.Load() - before; got != 1 {
		t.Errorf("%d requests, want one for the key, since the package is in the cache", got)
	}
}

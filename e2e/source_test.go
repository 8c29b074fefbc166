package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sinter/sinter/e2e/harness"
)

// sourceServer serves a workspace's files, and counts the requests.
type sourceServer struct {
	*harness.Workspace
	url      string
	requests atomic.Int32
}

func newSourceServer(t *testing.T, before func(http.ResponseWriter, *http.Request) bool) *sourceServer {
	s := &sourceServer{Workspace: harness.New(t)}
	s.Sh("mkdir -p app-1/bin; echo one >app-1/bin/app; tar czf app.tgz app-1").Want(0)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.requests.Add(1); before == nil || before(w, r) {
			http.FileServer(http.Dir(s.Dir)).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// source returns a source that names one of the files, with its digest.
func (s *sourceServer) source(base, name string) string {
	return fmt.Sprintf(`{url: "%s/%s", sha256: %x}`, base, name, sha256.Sum256([]byte(s.Read(name))))
}

// declare writes a recipe whose first resource shows whether anything was changed.
func (s *sourceServer) declare(kind, with string) {
	s.Write("r.yaml", recipeOf(
		fmt.Sprintf("{id: first, type: file, with: {path: %s, content: x}}", s.Path("first")),
		fmt.Sprintf("{id: r, type: %s, with: {path: %s, %s}}", kind, s.Path("out"), with)))
}

func TestADownloadIsFetchedOnlyWhenItIsNeeded(t *testing.T) {
	t.Parallel()
	s := newSourceServer(t, nil)
	s.declare("file", "source: "+s.source(s.url, "app-1/bin/app"))
	want := func(requests int32) {
		t.Helper()
		if got := s.requests.Load(); got != requests {
			t.Fatalf("%d requests, want %d", got, requests)
		}
	}
	s.Sinter("validate", "r.yaml").Want(0)
	want(0)
	s.Sinter("plan", "r.yaml").Want(0).Says("one")
	s.Sinter("apply", "r.yaml").Want(0)
	want(1)
	s.Sh("cmp out app-1/bin/app && rm -r ~/.cache && chmod 600 out").Want(0)
	s.declare("file", `mode: "0755", source: `+s.source(s.url, "app-1/bin/app"))
	s.Sinter("apply", "r.yaml").Want(0)
	s.Sh("test -x out").Want(0)
	want(1)
}

func TestASourceThatCannotBeHadChangesNothing(t *testing.T) {
	t.Parallel()
	s := newSourceServer(t, nil)
	s.Sh("tar cPf out.tar ./app-1/../app-1/bin/app").Want(0)
	zeros := strings.Repeat("0", 64)
	for _, c := range []struct {
		kind, source string
		code         int
		says         string
	}{
		{"file", `{url: "` + s.url + `/app.tgz", sha256: "` + zeros + `"}`, 5, "not " + zeros},
		{"tree", `{url: "` + s.url + `/gone", sha256: "` + zeros + `"}`, 5, "404 Not Found"},
		{"tree", s.source(s.url, "out.tar"), 5, "would land outside"},
		{"tree", "out.tar", 2, "would land outside"},
		{"tree", `{url: "` + s.url + `/app.tgz"}`, 2, "| sha256sum"},
		{"file", `{git: "` + s.url + `"}`, 2, "only a tree"},
		{"file", "app-1", 2, "not a regular file"},
	} {
		s.declare(c.kind, "source: "+c.source)
		s.Sinter("apply", "r.yaml").Want(c.code).Says(c.says)
		if c.code == 2 {
			s.Sinter("validate", "r.yaml").Want(2).Says(c.says)
		}
		s.Sh("! test -e first && ! test -e out").Want(0)
	}
}

func TestADownloadGoesThroughTheProxyAndShowsProgress(t *testing.T) {
	t.Parallel()
	s := newSourceServer(t, func(_ http.ResponseWriter, r *http.Request) bool {
		time.Sleep(600 * time.Millisecond)
		return r.URL.Host == "releases.test" // only a proxy is told the host in the request line
	})
	s.Env = append(s.Env, "HTTP_PROXY="+s.url, "NO_PROXY=", "no_proxy=")
	s.declare("tree", "strip_components: 1, source: "+s.source("http://releases.test", "app.tgz"))
	s.Sh("sinter-resolve r.yaml | sinter-apply").Want(0).Says(`"stage":"download"`, fmt.Sprintf(`"total_bytes":%d`, len(s.Read("app.tgz"))))
	s.Sh("diff -r app-1 out").Want(0)
}

func TestAPasswordInAURLIsSensitive(t *testing.T) {
	t.Parallel()
	s := newSourceServer(t, func(w http.ResponseWriter, r *http.Request) bool {
		_, password, _ := r.BasicAuth()
		if password != "CANARY-right" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return password == "CANARY-right"
	})
	as := func(password string) string {
		return s.source(strings.Replace(s.url, "//", "//me:"+password+"@", 1), "app.tgz")
	}
	s.declare("tree", "source: "+as("CANARY-wrong"))
	s.Sh("sinter apply r.yaml >>said 2>&1").Want(5)
	s.declare("tree", "source: "+as("CANARY-right"))
	s.Sh("{ sinter plan r.yaml --out saved --format json && cat saved && sinter apply --plan saved --journal j && cat j; } >>said 2>&1").Want(0)
	if said := s.Read("said"); strings.Contains(said, "CANARY") || !strings.Contains(said, "401 Unauthorized") {
		t.Errorf("got %s", said)
	}
	s.Sh(`diff -r app-1 out/app-1 && [ "$(stat -c %a out/app-1/bin/app)" = 644 ] && rm -r out ~/.cache`).Want(0)

	s.declare("tree", "source: "+as("{{ vars.token }}"))
	recipe := s.Read("r.yaml")
	s.Write("r.yaml", recipe+"vars: {token: {value: CANARY-right}}\n")
	s.Sinter("validate", "r.yaml").Want(2).Says("keep it in a var with sensitive: true")
	s.Write("r.yaml", recipe+"vars: {token: {value: CANARY-right, sensitive: true}}\n")
	s.Sh("sinter-resolve r.yaml | sinter-apply >said && ! grep CANARY said && diff -r app-1 out/app-1").Want(0)
}

func TestASavedPlanKeepsItsCommit(t *testing.T) {
	t.Parallel()
	s := newSourceServer(t, nil)
	const git = "git -C app-1 -c user.name=Test -c user.email=test@example.org "
	s.Sh(git + "init -qb main && " + git + "add . && " + git + "commit -qm one").Want(0)
	s.declare("tree", "purge: true, source: {git: app-1, ref: main}")
	s.Sinter("plan", "r.yaml", "--out", "saved").Want(0)
	s.Sh("rm -r ~/.cache; echo two >app-1/bin/app; " + git + "commit -qam two").Want(0)
	s.Sinter("apply", "--plan", "saved").Want(0)
	if _, err := os.Stat(s.Path("out/.git")); err == nil || s.Read("out/bin/app") != "one\n" {
		t.Errorf("the plan gave %q, and .git: %v", s.Read("out/bin/app"), err)
	}
	s.Sinter("apply", "r.yaml").Want(0)
	s.Sh("grep two out/bin/app").Want(0)

	s.declare("tree", `source: {git: "`+s.url+`/none", ref: main}`)
	if s.Sinter("validate", "r.yaml").Want(0); s.requests.Load() > 0 {
		t.Error("validate asked the repository")
	}
	s.Sinter("plan", "r.yaml").Want(2).Says("cannot find the commit")
}

func TestAnAddressMayUseFactsAndASecret(t *testing.T) {
	t.Parallel()
	harness.Need(t, "age")
	s := newSourceServer(t, func(_ http.ResponseWriter, r *http.Request) bool {
		_, password, _ := r.BasicAuth()
		return password == "CANARY" && r.URL.Query().Get("arch") != ""
	})
	s.Sh(`age-keygen -o key 2>/dev/null && echo CANARY | age -r "$(age-keygen -y key)" >token.age`).Want(0)
	from := s.source(strings.Replace(s.url, "//", "//me:{{ vars.token }}@", 1), "app.tgz")
	s.declare("file", "source: "+strings.Replace(from, "app.tgz", "app.tgz?arch={{ facts.arch }}", 1))
	s.Write("r.yaml", s.Read("r.yaml")+"vars: {token: {secret: token.age}}\n")
	s.Env = append(s.Env, "SINTER_IDENTITY="+s.Path("key"))
	s.Sh("sinter-resolve r.yaml | sinter-apply >said; cat said; ! grep CANARY said && cmp out app.tgz").Want(0)
}

package source

import (
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// repository has a=1 at the tag v1, whose id is in the file first, and a=2 on main.
func repository(t *testing.T) string {
	return sh(t, `git init -q -b main .; git config user.name Test; git config user.email test@example.org
		echo 1 >a; printf x >run; chmod +x run; ln -s a link; git add .; git commit -qm one; git tag -am v1 v1; git tag both
		echo 2 >a; git commit -qam two; git branch both; git update-server-info; git rev-parse 'v1^{}' >first; echo edited >a`)
}

const first, second = "a=1\n|link->a|*run=x", "a=2\n|link->a|*run=x"

func TestRefs(t *testing.T) {
	cache, dir := emptyCache(t), repository(t)
	id, _ := os.ReadFile(filepath.Join(dir, "first"))
	os.WriteFile(filepath.Join(os.Getenv("HOME"), ".gitconfig"), []byte("[core]\nautocrlf = true\n"), 0o600)
	t.Setenv("GIT_DIR", t.TempDir()) // as in a hook
	for ref, want := range map[string]string{"": second, "main": second, "v1": first, string(id[:40]): first, "refs/tags/both": first} {
		if got := opened(t, Ref{Git: dir, Ref: ref}, Selection{}); got != want {
			t.Errorf("%q: got %q", ref, got)
		}
	}
	for ref, want := range map[string]string{
		"both": "both a tag and a branch", string(id[:8]): "needs its full id", "ma*": "no branch or tag",
		"--help": "no branch or tag", strings.Repeat("a", 40): "no such commit",
	} {
		wantError(t, opened(t, Ref{Git: dir, Ref: ref}, Selection{}), want)
	}
	wantError(t, opened(t, Ref{Git: dir + "/missing"}, Selection{}), "does not appear to be a git repository")
	wantEntries(t, cache, 2)
	t.Setenv("PATH", "")
	wantError(t, opened(t, Ref{Git: dir}, Selection{}), "the controller has no git")
}

func TestRepositoriesOverHTTP(t *testing.T) {
	dir := repository(t)
	git, _ := exec.LookPath("git")
	for name, server := range map[string]http.Handler{
		"smart": &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"}},
		"dumb":  http.FileServer(http.Dir(dir)),
	} {
		emptyCache(t)
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "hunter2 $x" {
				w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			server.ServeHTTP(w, r)
		})
		as := func(user string) Ref {
			return Ref{Git: strings.Replace(address, "//", "//"+user+"@", 1) + "/.git", Ref: "v1"}
		}
		if got := opened(t, as("me:hunter2%20$x"), Selection{}); got != first {
			t.Errorf("%s: got %q", name, got)
		}
		for _, user := range []string{"me:hunter2", "hunter2"} {
			if got := opened(t, as(user), Selection{}); !strings.HasPrefix(got, "error") || strings.Contains(got, "hunter2") {
				t.Errorf("%s: got %q", name, got)
			}
		}
	}
}

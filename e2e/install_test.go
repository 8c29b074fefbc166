package e2e

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

const installModule = "github.com/sinter/sinter"

// installMake runs make in the checkout, with the developer's own Go caches and
// with a bin folder that no other test shares.
func installMake(w *harness.Workspace, args ...string) harness.Result {
	cmd := w.Command("make", append([]string{"-s", "-C", harness.Checkout(), "BIN=" + w.Path("built")}, args...)...)
	cmd.Env = os.Environ()
	return w.Run(cmd).Want(0)
}

func installRecipe(path string) string {
	return fmt.Sprintf("version: 1\nresources: [{id: f, type: file, with: {path: %q, content: installed}}]\n", path)
}

// installedWorks applies a recipe with an installed sinter and no other on PATH.
func installedWorks(t *testing.T, w *harness.Workspace, sinter string) {
	t.Helper()
	want := w.Sinter("--version").Want(0).Stdout
	w.Env = append(w.Env, "PATH=/usr/bin:/bin")
	if got := w.Run(w.Command(sinter, "--version")).Want(0).Stdout; got != want {
		t.Errorf("the version is %q, want %q", got, want)
	}
	recipe := w.Write("r.yaml", installRecipe(w.Path("applied")))
	w.Run(w.Command(sinter, "apply", recipe)).Want(0)
	if got := w.Read("applied"); got != "installed" {
		t.Errorf("apply wrote %q", got)
	}
}

func TestInstallHonoursPrefixAndDestdir(t *testing.T) {
	t.Parallel()
	harness.Need(t, "make")
	w := harness.New(t)
	where := []string{"DESTDIR=" + w.Path("a stage"), "PREFIX=/opt/sinter"}
	installMake(w, append(where, "install")...)
	w.Sh(`cd 'a stage/opt/sinter/share' && cat man/man1/sinter.1 man/man1/sinter-render.1 \
		bash-completion/completions/sinter zsh/site-functions/_sinter fish/vendor_completions.d/sinter.fish`).Want(0).Says(".TH", "#compdef")

	// A symlink from elsewhere must still find the stages.
	w.Sh(`mkdir elsewhere && ln -s '../a stage/opt/sinter/bin/sinter' elsewhere/s`).Want(0)
	installedWorks(t, w, w.Path("elsewhere/s"))

	installMake(w, append(where, "uninstall")...)
	if left := w.Sh(`find 'a stage' ! -type d`).Want(0).Stdout; left != "" {
		t.Errorf("uninstall left:\n%s", left)
	}
}

func TestDistPackagesInstallAndApply(t *testing.T) {
	t.Parallel()
	harness.Need(t, "make")
	w := harness.New(t)
	h := w.Host()
	// The packages get builds of their own. The plain one only writes their man pages.
	installMake(w, "--old-file=build", "BIN="+harness.Bin(t), "dist", "DIST="+w.Path("dist"), "PLATFORMS=linux/"+runtime.GOARCH)
	w.Sh("cd dist && sha256sum --check SHA256SUMS").Want(0).Says(".deb: OK", ".rpm: OK", ".tar.gz: OK")
	version := w.Sinter("--version").Want(0).Stdout
	w.Write("dist/r.yaml", installRecipe("/etc/applied"))
	if err := os.CopyFS(filepath.Join(h.Root(), "srv/dist"), os.DirFS(w.Path("dist"))); err != nil {
		t.Fatal(err)
	}

	h.Run("apt-get -qq install --no-install-recommends rpm")
	for _, p := range []struct{ install, version, zsh, remove string }{
		{"dpkg -i /srv/dist/*.deb", "dpkg-query -W -f '${Package} ${Version}\n' sinter", "vendor-completions", "dpkg -r sinter"},
		{"rpm -i /srv/dist/*.rpm", "rpm -q --qf '%{NAME} %{VERSION}\n' sinter", "site-functions", "rpm -e sinter"},
	} {
		h.Run(p.install)
		if got := h.Run(p.version + "; sinter --version"); got != version+version {
			t.Errorf("after %s the package and the program say %q, want %q", p.install, got, version)
		}
		h.Run("cd /usr/share; gzip -t man/man1/sinter.1.gz; test -s bash-completion/completions/sinter; test -s zsh/" + p.zsh + "/_sinter")
		h.Run(`sinter apply /srv/dist/r.yaml; test "$(cat /etc/applied)" = installed; rm /etc/applied`)
		h.Run(p.remove + `; test -z "$(find /usr -name '*sinter*' ! -path '*/python3*')"`)
	}

	w.Sh("mkdir unpacked && tar -xzf dist/*.tar.gz -C unpacked --strip-components=1").Want(0)
	binary, err := elf.Open(w.Path("unpacked/bin/sinter"))
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	if binary.Section(".interp") != nil {
		t.Error("the tarball's sinter is not static")
	}
	installedWorks(t, w, w.Path("unpacked/bin/sinter"))
}

func TestGoInstallFromAGitURL(t *testing.T) {
	t.Parallel()
	harness.Need(t, "git")
	w := harness.New(t)

	// The repository holds the tree as it is now, committed or not, go.work included.
	w.Env = append(w.Env, "CHECKOUT="+harness.Checkout())
	w.Sh(`set -e
		git init -q -b main repository
		export GIT_DIR=$PWD/repository/.git
		git -C "$CHECKOUT" --work-tree=. add .
		git -c user.name=test -c user.email=test@example.invalid commit -q -m 'Publish the tree'
		git config --global "url.file://$PWD/repository.insteadOf" https://` + installModule).Want(0)

	// A module cache of its own keeps this made-up version out of the developer's.
	// Dependencies come from the real cache, which has the layout of a proxy.
	download := w.Command("go", "-C", harness.Checkout(), "mod", "download")
	download.Env = append(os.Environ(), "GOWORK=off")
	w.Run(download).Want(0)
	out, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	settings := strings.Split(string(out), "\n")
	install := w.Command("go", "install", "-trimpath", "-modcacherw", installModule+"/cmd/...@latest")
	install.Env = append(install.Env, "CGO_ENABLED=0", "GOBIN="+w.Path("gobin"), "GOCACHE="+settings[0], "GOMODCACHE="+w.Path("modules"),
		"GOPROXY=file://"+settings[1]+"/cache/download", "GOPRIVATE="+installModule, "GOSUMDB=off")
	w.Run(install).Want(0)
	installedWorks(t, w, w.Path("gobin/sinter"))
}

func TestDemoRunsWithoutRoot(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	// The checkout may be somewhere that only root can read.
	if err := os.CopyFS(w.Path("demo"), os.DirFS(filepath.Join(harness.Checkout(), "examples/demo"))); err != nil {
		t.Fatal(err)
	}
	demo := w.Command("sh", w.Path("demo/run"), harness.Bin(t))
	if os.Geteuid() == 0 {
		demo.SysProcAttr.Credential = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	w.Run(demo).Want(0).Says("== Sinter PLAN ==", "CHANGED", "DRIFT", "no_drift")
}

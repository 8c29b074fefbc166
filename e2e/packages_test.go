package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// packagesExample writes the manual's example of that name, with pairs of texts replaced.
func packagesExample(t *testing.T, w *harness.Workspace, page, name string, replacements ...string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(harness.Checkout(), "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range docsBlock.FindAllStringSubmatch(string(text), -1) {
		if strings.HasPrefix(block[2], "# "+name+"\n") {
			w.Write(name, strings.NewReplacer(replacements...).Replace(block[2]))
			return
		}
	}
	t.Fatalf("%s has no example %s", page, name)
}

// packagesConverge checks that a plan foresees the changes of an apply, and that none are left.
func packagesConverge(t *testing.T, w *harness.Workspace, recipe string, changes int) {
	t.Helper()
	run := func(args ...string) []string {
		return reportOf(w.Sinter(append(args, "--host", "lab1", "--sudo", "--format", "json")...).Want(0)).changed()
	}
	planned, applied := run("plan", recipe), run("apply", recipe)
	if len(applied) != changes || !slices.Equal(planned, applied) {
		t.Errorf("%s: the plan changes %v, and the apply %v", recipe, planned, applied)
	}
	if again := run("apply", recipe); again != nil {
		t.Errorf("%s: a second apply changes %v", recipe, again)
	}
	run("audit", recipe)
}

func TestTheManualsPackagesAndAccountsConverge(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	packagesExample(t, w, "packages.md", "packages.yaml")
	packagesConverge(t, w, "packages.yaml", 4)
	h.Run(`tree --version && make --version && logrotate --version && [ "$(apt-mark showhold)" = hello ] && [ ! -e /etc/nanorc ]`)
	for _, name := range []string{"group.yaml", "user.yaml"} {
		packagesExample(t, w, "accounts.md", name)
		packagesConverge(t, w, name, 1)
	}
	packagesExample(t, w, "accounts.md", "keys.yaml")
	packagesConverge(t, w, "keys.yaml", 2)
	h.Run(`[ "$(id -Gn ana)" = 'ana adm' ] && getent group deploy && [ "$(ssh-keygen -lf /home/backups/.ssh/authorized_keys | wc -l)" = 2 ]`)
}

const signedRepository = `apt-get -qq --no-install-recommends install gpg gpg-agent apt-utils >/dev/null
mkdir -p /srv/shop/dists/stable/main/binary-all /tmp/shop/DEBIAN
cd /srv/shop
for key in right wrong; do gpg --quiet --batch --passphrase '' --quick-generate-key $key ed25519 sign; done
printf 'Package: shop-agent\nVersion: 1.0\nArchitecture: all\nMaintainer: none\nDescription: test\n' >/tmp/shop/DEBIAN/control
dpkg-deb --build /tmp/shop shop-agent.deb
apt-ftparchive packages . >dists/stable/main/binary-all/Packages
apt-ftparchive -o APT::FTPArchive::Release::Suite=stable -o APT::FTPArchive::Release::Components=main -o APT::FTPArchive::Release::Architectures=all release dists/stable >/tmp/Release
gpg --local-user right --clearsign </tmp/Release >dists/stable/InRelease`

func TestAptInstallsFromASignedRepositoryInTheRunThatAddsIt(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	h.Run(signedRepository)
	server := &http.Server{Handler: http.FileServer(http.Dir(filepath.Join(h.Root(), "srv/shop")))}
	listener, err := h.Listen(8080)
	if err != nil {
		t.Fatal(err)
	}
	go server.Serve(listener)
	defer server.Close()
	packagesExample(t, w, "packages.md", "repository.yaml", "https://packages.example.org/debian", "http://127.0.0.1:8080")
	apply := []string{"apply", "repository.yaml", "--host", "lab1", "--sudo"}

	w.Write("shop.asc", h.Run("gpg --armor --export wrong"))
	w.Sinter(append(apply, "--journal", "journal")...).Want(5).Says("cannot refresh the package lists", "is not signed")
	w.Sinter(apply...).Want(5).Says("is not signed")
	w.Sinter("revert", "--journal", "journal").Want(0)
	h.Run(`! dpkg -s shop-agent && [ -z "$(find /etc/apt -name '*shop*')" ]`)

	w.Write("shop.asc", strings.ReplaceAll(h.Run("gpg --armor --export right"), "\n", "\r\n"))
	packagesConverge(t, w, "repository.yaml", 2)
	h.Run("dpkg -s shop-agent && gpg --armor --export wrong >/etc/apt/keyrings/sinter-shop.asc")
	w.Sinter("audit", "repository.yaml", "--host", "lab1", "--sudo").Want(7).Says("key: ")

	w.Write("gone.yaml", recipeOf("{id: shop, type: repository, with: {name: shop, state: absent}}"))
	packagesConverge(t, w, "gone.yaml", 1)
	h.Run(`[ -z "$(find /etc/apt -name '*shop*')" ]`)
}

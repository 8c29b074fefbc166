package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestALargeFileIsReadOnlyIfItHasTheDeclaredSize(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	// This sha256sum leaves a trace of a large file, and with /run/stall it never ends.
	h.Run(`truncate -s 50G /srv/huge; truncate -s 17M /srv/large
		cat >/usr/local/bin/sha256sum <<'END'
#!/bin/sh
case $* in */srv/huge*) echo huge >>/run/digested; exit 1 ;; */srv/large*) echo large >>/run/digested; [ ! -e /run/stall ] || exec sleep 4242 ;; esac
exec /usr/bin/sha256sum "$@"
END
		chmod +x /usr/local/bin/sha256sum; touch /run/digested`)
	if err := os.Truncate(w.Write("large", ""), 17<<20); err != nil {
		t.Fatal(err)
	}
	w.Write("r.yaml", recipeOf(
		`{id: huge, type: file, with: {path: /srv/huge, content: "small\n"}}`,
		`{id: large, type: file, with: {path: /srv/large, source: large}}`,
	))
	target := []string{"r.yaml", "--host", "lab1", "--sudo"}
	w.Sinter(append([]string{"audit"}, target...)...).Want(7).Says("DRIFT  huge", "PASS  large")
	if digested := h.Run("cat /run/digested"); digested != "large\n" {
		t.Fatalf("the audit digested %q", digested)
	}

	// A run that is killed while the target digests leaves neither the work nor the lock behind.
	h.Run("touch /run/stall")
	apply := w.Command("sinter", append([]string{"apply"}, target...)...)
	if err := apply.Start(); err != nil {
		t.Fatal(err)
	}
	digesting := func() bool { return strings.Contains(h.Run("ps -eo args"), "sleep 4242") }
	eventually(t, "the target digests", digesting)
	syscall.Kill(-apply.Process.Pid, syscall.SIGKILL)
	apply.Wait()
	eventually(t, "the target has stopped", func() bool { return !digesting() })
	h.Run("flock -w 60 /root true; truncate -s 100M /srv/huge; rm /run/stall /usr/local/bin/sha256sum; printf x | dd of=/srv/large conv=notrunc 2>&1")

	if changed := reportOf(w.Sinter(append([]string{"apply", "--format", "json", "--journal", "journal"}, target...)...).Want(0)).changed(); len(changed) != 2 {
		t.Errorf("the apply changed %v", changed)
	}
	h.Run(`[ "$(cat /srv/huge)" = small ] && cmp -n 17M /srv/large /dev/zero`)
}

func TestALargeFileIsDigestedAgainOnlyIfItIsTouchedAfterItLands(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	h.Run(`printf '#!/bin/sh\necho "$*" >>/run/digested\nexec /usr/bin/sha256sum "$@"\n' >/usr/local/bin/sha256sum; chmod +x /usr/local/bin/sha256sum`)
	if err := os.Truncate(w.Write("large", ""), 17<<20); err != nil {
		t.Fatal(err)
	}
	w.Write("r.yaml", recipeOf(`{id: large, type: file, with: {path: /srv/large, source: large}}`))
	apply := []string{"apply", "r.yaml", "--host", "lab1", "--sudo"}
	w.Sinter(apply...).Want(0)
	h.Run("cmp -n 17M /srv/large /dev/zero; [ -s /run/digested ]; ! grep /srv/large /run/digested")

	// The size stays, and in the second case the time of modification too.
	const overwrite = "printf x | dd of=/srv/large conv=notrunc status=none"
	for tool, meddle := range map[string]string{"mv": overwrite, "sync": "touch -r /srv/large /run/time; " + overwrite + "; touch -r /run/time /srv/large"} {
		h.Run("rm /srv/large /usr/local/bin/*; cat >/usr/local/bin/" + tool + " <<'END'\n#!/bin/sh\n/usr/bin/" + tool + " \"$@\" || exit\nsleep 0.05; " + meddle + "\nEND\nchmod +x /usr/local/bin/*")
		w.Sinter(apply...).Want(5).Says("the change did not last")
	}
}

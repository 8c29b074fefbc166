package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// redirectSwapper keeps swapping the lab user's own directories and files for links, until /run/stop exists.
const redirectSwapper = `setpriv --reuid lab --regid lab --clear-groups perl -e '
	chdir "/home/lab";
	@swaps = (["app", "/srv/outside"], ["app/sub", "/srv/outside/sub"], ["app/conf", "/srv/outside/conf"], ["app/sub/conf", "/srv/outside/conf"]);
	until (-e "/run/stop") {
		($name, $target) = @{$swaps[rand @swaps]};
		rename($name, "$name.real") or next;
		symlink($target, $name) and $n++;
		select(undef, undef, undef, rand(0.002));
		unlink $name;
		rename("$name.real", $name);
		select(undef, undef, undef, rand(0.02));
	}
	print $n'`

func TestAnotherAccountCannotRedirectRoot(t *testing.T) {
	t.Parallel()
	const private = "what-only-root-may-read"
	w := harness.New(t)
	h := w.Host()
	h.Run(`mkdir -p /srv/outside/sub /home/lab/app/sub
		for f in conf sub/conf stray; do echo ` + private + ` >/srv/outside/$f; echo own >/home/lab/app/$f; done
		chmod -R go= /srv/outside; chown -R lab /home/lab/app`)
	outside := func() string { return h.Run(`find /srv/outside -printf '%p %y %m %u %g %C@\n'`) }
	before := outside()

	swapper := h.Command(redirectSwapper)
	var swaps strings.Builder
	swapper.Stdout = &swaps
	if err := swapper.Start(); err != nil {
		t.Fatal(err)
	}
	resources := []string{
		`{id: write, type: file, with: {path: /home/lab/app/sub/conf, content: "release %[1]d\n", owner: lab}}`,
		`{id: together, type: file, loop: [conf, sub/conf, sub/new], with: {path: "/home/lab/app/{{ item }}", content: "release=%[1]d\n", owner: lab}}`,
		`{id: adjust, type: file, with: {path: /home/lab/app/conf, owner: lab, mode: "06%[2]d4"}}`,
		`{id: merge, type: file_merge, with: {path: /home/lab/app/conf, merge: key_value, key: release, value: %[1]d}}`,
		`{id: dir, type: directory, with: {path: /home/lab/app/sub, owner: lab, mode: "07%[2]d5", purge: true}}`,
		`{id: link, type: link, with: {path: /home/lab/app/sub/link, target: release-%[1]d}}`,
		`{id: checked, type: file, with: {path: /home/lab/app/sub/conf, content: "%[1]d", validate: {program: /bin/grep, args: ["^%[1]d$"]}}}`,
	}
	changed, stopped := 0, 0
	for run := range 72 {
		recipe := recipeOf(fmt.Sprintf(resources[run%len(resources)], run, run%8))
		if run%5 == 0 {
			recipe += "backup: {paths: [/home/lab/app/conf, /home/lab/app/sub]}\n"
		}
		w.Write("r.yaml", recipe)
		r := w.Sinter("apply", "r.yaml", "--host", "lab1", "--sudo", "--verbose", "--journal", fmt.Sprint("journal", run))
		if strings.Contains(r.Stdout+r.Stderr, private) {
			t.Errorf("a file outside was shown:\n%s", r)
		}
		if r.Code == 0 && strings.Contains(r.Stdout, "CHANGED") {
			changed++
		} else if r.Code != 0 {
			stopped++
		}
	}
	h.Run("touch /run/stop")
	if err := swapper.Wait(); err != nil {
		t.Fatal(err)
	}
	if after := outside(); after != before {
		t.Errorf("what is outside the home was\n%s\nand is\n%s", before, after)
	}
	if copies := h.Run("grep -rl " + private + " /home /var/lib/sinter || true"); copies != "" {
		t.Errorf("a file outside was copied to:\n%s", copies)
	}
	if changed == 0 || stopped == 0 {
		t.Errorf("%s swaps let %d applies through and stopped %d, which shows nothing", &swaps, changed, stopped)
	}
}

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func tripsRecipe(dir string, files int) string {
	resources := []string{
		"{id: lab, type: user, with: {name: lab}}",
		"{id: cron, type: package, with: {name: cron, state: present}}",
		"{id: running, type: service, with: {name: cron, state: running}}",
		fmt.Sprintf("{id: dir, type: directory, with: {path: %s}}", dir),
	}
	for i := range files {
		resources = append(resources, fmt.Sprintf(`{id: f%d, type: file, with: {path: %s/%d, content: "%d", owner: lab, mode: "0640"}}`, i, dir, i, i))
	}
	return recipeOf(resources...)
}

func TestRoundTripsDoNotGrowWithTheRecipe(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	w.Write("small.yaml", tripsRecipe("/srv/small", 10))
	w.Write("medium.yaml", tripsRecipe("/srv/medium", 200))
	w.Write("large.yaml", tripsRecipe("/srv/large", 1000))
	h.Run(`mkdir /srv/large; cd /srv/large; for i in $(seq 0 999); do printf %s "$i" >"$i"; done; chown lab ./*; chmod 640 ./*`)

	want := func(trips int, mode, recipe string) {
		counted := h.Near.RoundTrips(func() { w.Sinter(mode, recipe, "--host", "lab1", "--sudo").Want(0) })
		if counted != trips {
			t.Errorf("%s %s takes %d round trips, not %d", mode, recipe, counted, trips)
		}
	}
	// Eight are those of the SSH login.
	const converged = 9
	want(converged+1, "apply", "small.yaml")
	want(converged+1, "apply", "medium.yaml")
	for _, mode := range []string{"plan", "apply", "audit"} {
		want(converged, mode, "small.yaml")
		want(converged, mode, "large.yaml")
	}
}

func TestTwentyChecksAddOneRoundTripToAJobOfEveryType(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	target := []string{harness.Checkout() + "/e2e/bench/everytype/recipe.yaml", "--host", "lab1", "--sudo"}
	run := func(mode string, flags ...string) { w.Sinter(slices.Concat([]string{mode}, target, flags)...).Want(0) }
	want := func(trips int, mode string, flags ...string) {
		if counted := h.Near.RoundTrips(func() { run(mode, flags...) }); counted != trips {
			t.Errorf("%s %v takes %d round trips, not %d", mode, flags, counted, trips)
		}
	}
	run("apply", "--var", "checks=true")
	// The login takes eight, and the first look one. Trees take one more, since what they ask depends on their sources.
	const converged = 10
	want(converged, "apply")
	want(converged+1, "apply", "--var", "checks=true")
	want(converged+1, "audit", "--var", "checks=true", "--run-checks")
}

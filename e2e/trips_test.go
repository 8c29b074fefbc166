package e2e

import (
	"fmt"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func tripsRecipe(dir string, files int) string {
	resources := []string{
		fmt.Sprintf("{id: dir, type: directory, with: {path: %s}}", dir),
		"{id: lab, type: user, with: {name: lab}}",
		"{id: cron, type: package, with: {name: cron, state: present}}",
		"{id: running, type: service, with: {name: cron, state: running}}",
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
	trips := func(mode, recipe string) int {
		return h.Near.RoundTrips(func() { w.Sinter(mode, recipe, "--host", "lab1", "--sudo").Want(0) })
	}
	w.Write("small.yaml", tripsRecipe("/srv/small", 10))
	w.Write("medium.yaml", tripsRecipe("/srv/medium", 200))
	w.Write("large.yaml", tripsRecipe("/srv/large", 1000))
	h.Run(`mkdir /srv/large; cd /srv/large; for i in $(seq 0 999); do printf %s "$i" >"$i"; done; chown lab ./*; chmod 640 ./*`)

	login := h.Near.RoundTrips(func() { w.Run(w.Command("ssh", "lab1", "sudo", "-n", "true")).Want(0) })
	if small, medium := trips("apply", "small.yaml"), trips("apply", "medium.yaml"); small != medium {
		t.Errorf("creating 10 files takes %d round trips, and 200 take %d", small, medium)
	}
	for _, mode := range []string{"plan", "apply", "audit"} {
		if small, large := trips(mode, "small.yaml"), trips(mode, "large.yaml"); small != large || small > login+1 {
			t.Errorf("a converged %s takes %d round trips for 10 files and %d for 1,000; a login takes %d", mode, small, large, login)
		}
	}
}

package main

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed everytype
var everyTypeJob embed.FS

func (b *bench) everyType() {
	const size, checks = 100, 20
	dir := must(os.MkdirTemp(b.dir, "everytype"))
	check(os.CopyFS(dir, must(fs.Sub(everyTypeJob, "everytype"))))
	recipe := filepath.Join(dir, "recipe.yaml")
	for _, link := range b.links {
		b.onFreshHost(link, func(t target) {
			b.run(t, "apply", recipe, size+checks, size+checks-len(packages)-len(services), "--var", "checks=true")
			r := row{name: "Every type, converged, apply", link: link, limit: 1.3}
			b.repeat(t, &r, func() sample { return b.run(t, "apply", recipe, size, 0) })
			b.record(r)
			r = row{name: "The same with 20 checks", link: link, limit: 1.5}
			b.repeat(t, &r, func() sample { return b.run(t, "apply", recipe, size+checks, 0, "--var", "checks=true") })
			b.record(r)
		})
	}
}

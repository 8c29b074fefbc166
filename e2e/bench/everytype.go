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
	const size = 100
	dir := must(os.MkdirTemp(b.dir, "everytype"))
	check(os.CopyFS(dir, must(fs.Sub(everyTypeJob, "everytype"))))
	recipe := filepath.Join(dir, "recipe.yaml")
	for _, link := range b.links {
		b.onFreshHost(link, func(t target) {
			b.run(t, "apply", recipe, size, size-len(packages)-len(services))
			r := row{name: "Every type, converged, apply", link: link, limit: 1.3}
			b.repeat(t, &r, func() sample { return b.run(t, "apply", recipe, size, 0) })
			b.record(r)
		})
	}
}

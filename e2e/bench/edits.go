package main

import (
	"fmt"
	"strings"
)

func (b *bench) thousandFiles() {
	const files = 1_000
	recipe := b.filesRecipe(files, false)
	for _, link := range b.links {
		r := row{name: "1,000 files, first apply", link: link, limit: 10}
		for range b.slowRuns() {
			b.onFreshHost(link, func(t target) {
				r.unit = append(r.unit, b.login(t), b.login(t), b.login(t))
				r.sinter = append(r.sinter, b.run(t, "apply", recipe, files, files))
			})
		}
		b.record(r)
	}
}

func (b *bench) moreMerges() {
	var r growthRow
	b.onFreshHost("near", func(t target) {
		b.inTurns(b.slowRuns(), 50, func(i, n int) {
			var text strings.Builder
			for key := range n {
				text.WriteString(resource(key, "file_merge", fmt.Sprintf("path: /srv/settings, merge: key_value, key: key%d, value: set", key)))
			}
			must(t.Run("echo '# settings' >/srv/settings"))
			r[i] = append(r[i], b.run(t, "apply", write(b.dir, "merges.yaml", "version: 1\nresources:\n"+text.String()), n, n))
			must(t.Run(fmt.Sprintf(`[ "$(grep -c =set /srv/settings)" = %d ]`, n)))
		})
	})
	b.recordGrowth("50 merges into one file", r)
}

func (b *bench) morePurged() {
	var r growthRow
	recipe := write(b.dir, "purge.yaml", "version: 1\nresources:\n"+resource(0, "directory", "path: /srv/pile, purge: true"))
	b.onFreshHost("near", func(t target) {
		b.inTurns(b.slowRuns(), 500, func(i, n int) {
			must(t.Run(fmt.Sprintf("mkdir /srv/pile; cd /srv/pile; seq %d | xargs touch", n)))
			r[i] = append(r[i], b.run(t, "apply", recipe, 1, 1))
			must(t.Run("rmdir /srv/pile"))
		})
	})
	b.recordGrowth("500 entries under `purge`", r)
}

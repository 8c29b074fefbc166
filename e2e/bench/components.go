package main

import (
	"fmt"
	"os"
	"strings"
)

// moreUses plans a looped component of ten resources on a fresh host, and resolves it alone.
func (b *bench) moreUses() {
	var component strings.Builder
	component.WriteString(`version: 1
inputs: {name: {type: string}, port: {type: number, default: 80}}
computed: {home: "/srv/{{ vars.name }}"}
handlers: [{id: reload, service: cron, action: restart}]
resources:
- {id: shared, type: directory, with: {path: /srv}}
- {id: home, type: directory, with: {path: "{{ vars.home }}"}}
`)
	for i := range 8 {
		fmt.Fprintf(&component, "- {id: f%d, type: file, with: {path: \"{{ vars.home }}/f%[1]d\", content: \"{{ vars.port }}\"}, depends_on: [home], notify: [reload]}\n", i)
	}
	write(b.dir, "component.yaml", component.String())
	var resolve, plan growthRow
	b.onFreshHost("near", func(t target) {
		b.inTurns(b.runs, 100, func(i, n int) {
			recipe := write(b.dir, "uses.yaml", fmt.Sprintf(`version: 1
resources: [{id: site, use: component.yaml, loop: "{{ range(%d) | list }}", with: {name: "site{{ item }}", port: "{{ 8000 + item }}"}}]
`, n))
			resolve[i] = append(resolve[i], b.stage(os.DevNull, os.DevNull, "sinter-resolve", recipe))
			plan[i] = append(plan[i], b.run(t, "plan", recipe, 10*n, 9*n))
		})
	})
	b.recordGrowth("100 uses of a ten-resource component, resolve", resolve)
	b.recordGrowth("100 uses of a ten-resource component, plan", plan)
}

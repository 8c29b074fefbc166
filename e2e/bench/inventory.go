package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// peersRecipe makes every host list all hosts, in a field and in a template, and use its own entry too.
const peersRecipe = `version: 1
targets: {groups: [web]}
exports: [weight]
vars: {weight: 1}
resources:
  - id: peers
    type: file
    with: {path: /srv/peers, content: "{{ inventory.groups.web | map(attribute='address') | join(',') }}"}
  - id: backends
    type: template
    with: {path: "/srv/{{ inventory.host.name }}.cfg", source: backends.j2, engine: jinja}
`

const backendsTemplate = "{% for h in inventory.groups.web %}server {{ h.name }} {{ h.address }} weight {{ h.vars.weight }}\n{% endfor %}"

// balancerRecipe targets all hosts. One of them has a resource for each, and a condition goes through them all.
const balancerRecipe = `version: 1
targets: {groups: [web]}
exports: [weight]
vars: {weight: 1}
resources:
  - id: backend
    type: file
    when: inventory.host.name == inventory.groups.web[0].name
    loop: "{{ inventory.groups.web }}"
    with: {path: "/srv/{{ item.name }}", content: "{{ item.address }} {{ item.vars.weight }}"}
  - id: weighted
    type: file
    when: inventory.groups.web | map(attribute='vars.weight') | max > 1
    with: {path: /srv/weight, content: "{{ vars.weight }}"}
`

func (b *bench) inventoryData() {
	write(b.dir, "peers/backends.j2", backendsTemplate)
	b.beforeConnecting("200 hosts that each list all", peersRecipe)
	b.beforeConnecting("200 hosts of which one loops over all", balancerRecipe)
}

// beforeConnecting measures all that comes before the first connection, for a recipe
// that names the inventory. It leaves out ssh -G, whose cost would hide the rest.
func (b *bench) beforeConnecting(name, text string) {
	recipe, resolved := write(b.dir, "peers/recipe.yaml", text), filepath.Join(b.dir, "peers/resolved.ndjson")
	var resolve, checked growthRow
	var size [2]int
	b.inTurns(b.slowRuns(), 200, func(i, n int) {
		var hosts, names []string
		for host := range n {
			names = append(names, fmt.Sprintf("web%04d", host))
			hosts = append(hosts, fmt.Sprintf("  %s: {address: %[1]s.invalid, vars: {weight: %d}}\n", names[host], 1000+host))
		}
		inventory := write(b.dir, "peers/hosts.yaml", "hosts:\n"+strings.Join(hosts, "")+"groups: {web: {hosts: ["+strings.Join(names, ", ")+"]}}\n")
		resolve[i] = append(resolve[i], b.stage(os.DevNull, resolved, "sinter-resolve", recipe, "--inventory", inventory, "--no-ssh-config"))
		size[i] = int(must(os.Stat(resolved)).Size())
		checked[i] = append(checked[i], b.checkOnly(resolved, names[n-1]))
	})
	b.recordGrowth(name+", resolve", resolve)
	b.recordGrowth(name+", the host stage's check", checked)
	b.recordAmount(name+", memory of resolve", resolve[0].median().memory*1024, resolve[1].median().memory*1024)
	b.recordAmount(name+", memory of the check", checked[0].median().memory*1024, checked[1].median().memory*1024)
	b.recordAmount(name+", stream", size[0], size[1])
}

// checkOnly times a host stage that checks every execution and then refuses the last one, so that it contacts no host.
func (b *bench) checkOnly(resolved, lastHost string) sample {
	lines := readLines(resolved)
	invalid := fmt.Sprintf(`{"record":"resource","recipe":"recipe","host":%q,"id":"stop","type":"no-such-type","with":{}}`+"\n", lastHost)
	in := write(b.dir, "peers/invalid.ndjson", strings.Join(lines[:len(lines)-1], "")+invalid+lines[len(lines)-1])
	const script = `"$0" <"$1" | tail -n 2 | grep -q '"record":"error".*no-such-type'`
	return b.timed(exec.Command("unshare", "--net", "sh", "-c", script, filepath.Join(b.bin, "sinter-observe"), in))
}

// recordAmount adds a row of bytes to the growth table.
func (b *bench) recordAmount(name string, small, large int) {
	ratio := float64(large) / float64(small)
	line := fmt.Sprintf("| %s | %.2f MB | %.2f MB | %.1f | ≤ %d%s | |", name, float64(small)/1e6, float64(large)/1e6, ratio, growthLimit, missed(ratio > growthLimit))
	log.Print(line)
	b.growth = append(b.growth, line)
}

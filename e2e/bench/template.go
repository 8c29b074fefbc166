package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed jinja.py
var jinjaScript string

// serverBlock gives ten lines for each server.
const serverBlock = `{% for s in vars.servers -%}
server {
    listen {{ s.port }}{% if s.tls %} ssl{% endif %};
    server_name {{ s.name | lower }} {{ s.aliases | join(' ') }};
    root /srv/{{ s.name | replace('.', '_') }};
    client_max_body_size {{ s.limit | default(1) }}m;
{%- for alias in s.aliases %}
    rewrite ^/{{ loop.index }}$ //{{ alias }} permanent;
{%- endfor %}
    # {{ '%05d' | format(loop.index) }} of {{ loop.length }}
    keepalive_timeout {{ s.port % 60 + 5 }};
}
{% endfor %}`

// templateJob is a template with its data.
type templateJob struct{ folder, template, data string }

func (b *bench) templateJob(name, template string, servers int) templateJob {
	var all []map[string]any
	for i := range servers {
		all = append(all, map[string]any{"name": fmt.Sprintf("Site%d.example", i), "port": 8000 + i, "tls": i%2 == 0, "aliases": []string{fmt.Sprint("a", i), fmt.Sprint("b", i)}})
	}
	folder := filepath.Join(b.dir, name)
	return templateJob{folder, write(folder, "t.j2", template), string(must(json.Marshal(map[string]any{"servers": all})))}
}

// validate times the command that renders a template and needs no host, on a recipe that uses the template so often.
func (b *bench) validate(j templateJob, uses int) sample {
	resources := []string{`{"id": "other", "type": "file", "with": {"path": "/srv/other", "content": ""}}`}
	for i := range uses {
		resources = append(resources, fmt.Sprintf(`{"id": "t%d", "type": "template", "with": {"path": "/srv/t%[1]d", "source": "t.j2", "engine": "jinja"}}`, i))
	}
	recipe := write(j.folder, "recipe.json", fmt.Sprintf(`{"version": 1, "vars": %s, "resources": [%s]}`, j.data, strings.Join(resources, ", ")))
	return b.timed(exec.Command(filepath.Join(b.bin, "sinter"), "validate", recipe))
}

// sameText ends the benchmark unless Sinter writes the 10,000 lines that Jinja does.
func (b *bench) sameText(j templateJob, jinja string) {
	out := filepath.Join(j.folder, "out")
	recipe := write(j.folder, "apply.json", fmt.Sprintf(`{"version": 1, "vars": %s, "resources": [{"id": "t", "type": "template", "with": {"path": %q, "source": "t.j2", "engine": "jinja"}}]}`, j.data, out))
	b.timed(exec.Command(filepath.Join(b.bin, "sinter"), "apply", recipe))
	if lines := readLines(out); len(lines) != 10_000 || strings.Join(lines, "") != jinja {
		check(fmt.Errorf("cannot compare Sinter with Jinja: %s is not Jinja's 10,000 lines", out))
	}
}

// templates measures the first rendering, which parses, and each later one, which a further host would cost.
// Sinter's times are differences between whole runs, and Jinja's are taken within its process.
func (b *bench) templates() {
	const later = 50
	var spelledOut strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&spelledOut, "option_%d = {{ vars.servers[0].port + %[1]d }}\n", i)
	}
	looped := b.templateJob("looped", serverBlock, 1_000)
	for _, c := range []struct {
		name string
		job  templateJob
	}{{"10,000 lines from a loop", looped}, {"10,000 lines written out", b.templateJob("spelled", spelledOut.String(), 1)}} {
		var ours, theirs [2]samples
		var jinja struct {
			First, Later time.Duration
			Text         string
		}
		for range b.runs {
			none, one, many := b.validate(c.job, 0), b.validate(c.job, 1), b.validate(c.job, 1+later)
			many.took, one.took = (many.took-one.took)/later, one.took-none.took
			python := exec.Command("/usr/bin/python3", "-c", jinjaScript, c.job.template)
			python.Stdin = strings.NewReader(c.job.data)
			check(json.Unmarshal(must(python.Output()), &jinja))
			ours[0], theirs[0] = append(ours[0], one), append(theirs[0], sample{took: jinja.First})
			ours[1], theirs[1] = append(ours[1], many), append(theirs[1], sample{took: jinja.Later})
		}
		b.sameText(c.job, jinja.Text)
		for i, which := range []string{"first rendering", "each later one"} {
			ratio := ours[i].over(theirs[i])
			line := fmt.Sprintf("| %s, %s (unit: Jinja) |  | %s | %s | %.2f | ≤ 1%s |  |  |  | %s |",
				c.name, which, fine(ours[i]), fine(theirs[i]), ratio, missed(ratio > 1), ours[i].memory())
			log.Print(line)
			b.speed = append(b.speed, line)
		}
	}
	var r growthRow
	b.inTurns(b.runs, 1_000, func(i, n int) { r[i] = append(r[i], b.validate(b.templateJob("growing", serverBlock, n), 20)) })
	b.recordGrowth("20 templates over 1,000 items, validate", r)
}

func fine(s samples) string { return fmt.Sprintf("%.1f ms", s.median().took.Seconds()*1000) }

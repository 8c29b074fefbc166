package main

import (
	"bufio"
	_ "embed"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/stream"
)

const (
	reportHosts, reportResources = 2000, 200
	// reportMemory is the most that render may take, in MB.
	reportMemory = 128
)

var reportForms = []string{"--format=text", "--changes", "--format=json", "--format=markdown", "--format=html"}

// fleetPlan describes the stream of a plan. No host is behind it.
type fleetPlan struct {
	// unlike is how many resources have a diff that no other host has. Twice as many again have one that all share, room permitting.
	unlike int
	// parallel is how many hosts' records are interleaved.
	parallel int
}

// reports measures each format on a fleet in which every host differs a little.
func (b *bench) reports() {
	plan := fleetPlan{unlike: 5, parallel: 100}
	streams := []string{plan.write(b.dir, reportHosts/10), plan.write(b.dir, reportHosts)}
	for _, form := range reportForms {
		var r growthRow
		b.inTurns(b.slowRuns(), reportHosts/10, func(i, n int) { r[i] = append(r[i], b.render(streams[i], form, n)) })
		ratio := r[1].over(r[0])
		b.recordReport("200 hosts of 200 resources, CPU of render "+form, r[0].time(), r[1].time(),
			fmt.Sprintf("%.1f", ratio), fmt.Sprintf("≤ %d%s", growthLimit, missed(ratio > growthLimit)), renderMemory(r[1]))
	}
	b.openPage("2,000 hosts")
}

// unlikeReports is the worst case for memory: no two results are alike, and a thousand hosts are open at once.
func (b *bench) unlikeReports() {
	file := fleetPlan{unlike: reportResources, parallel: 1000}.write(b.dir, reportHosts)
	for _, form := range reportForms {
		s := samples{b.render(file, form, reportHosts)}
		b.recordReport("2,000 hosts, no two diffs alike, CPU of render "+form, "", s.time(), "", "", renderMemory(s))
	}
	b.openPage("2,000 hosts, no two diffs alike")
}

func (b *bench) recordReport(cells ...string) {
	line := "| " + strings.Join(cells, " | ") + " |"
	log.Print(line)
	b.growth = append(b.growth, line)
}

func renderMemory(s samples) string {
	peak := float64(slices.MaxFunc(s, func(a, b sample) int { return a.memory - b.memory }).memory) * 1024 / 1e6
	return fmt.Sprintf("%.0f MB%s", peak, missed(peak >= reportMemory))
}

// render times one form, and checks that its report accounts for the whole fleet.
func (b *bench) render(file, form string, hosts int) sample {
	report := filepath.Join(b.dir, "report.html")
	s := b.stage(file, report, "sinter-render", form)
	// Render waits for nothing, and its processor time varies less with what else the machine does.
	s.took = s.cpu
	proof := fmt.Sprintf("%s|%d hosts would change", hostName(hosts-1), hosts)
	if exec.Command("grep", "-qE", proof, report).Run() != nil {
		check(fmt.Errorf("cannot trust sinter-render %s: its report lacks %q", form, proof))
	}
	return s
}

func (p fleetPlan) write(dir string, hosts int) string {
	file := must(os.Create(filepath.Join(dir, fmt.Sprintf("fleet-%d.ndjson", hosts))))
	defer file.Close()
	out := bufio.NewWriter(file)
	w := stream.NewWriter(out)
	on := func(host int) stream.Execution { return stream.Execution{Recipe: "site", Host: hostName(host)} }
	check(w.Write(stream.Begin{Version: stream.Version}))
	check(w.Write(stream.Invocation{Inventory: "hosts.yaml"}))
	for h := range hosts {
		check(w.Write(stream.Target{Execution: on(h), SSH: &stream.SSH{Address: hostName(h) + ".invalid", Port: 22, User: "ops"}}))
		for i := range reportResources {
			s := p.result(on(h), i).Subject
			with := fmt.Appendf(nil, `{"path":%q,"source":"/srv/site/app.conf.tmpl","owner":"root","mode":"0644"}`, s.Name)
			check(w.Write(stream.Resource{Execution: on(h), ID: s.ID, Type: s.Type, Origin: s.Origin, With: with}))
		}
	}
	check(w.Write(stream.Run{Mode: stream.ModePlan, Parallel: p.parallel}))
	for first := 0; first < hosts; first += p.parallel {
		last := min(first+p.parallel, hosts) - 1
		for i := range reportResources {
			for h := first; h <= last; h++ {
				check(w.Write(p.result(on(h), i)))
			}
		}
		// The first host ends last, so the text of all the others has to wait.
		for h := last; h >= first; h-- {
			check(w.Write(stream.Outcome{Execution: on(h), Status: stream.StatusSuccess, DurationMS: 900}))
		}
	}
	check(w.Write(stream.End{}))
	check(out.Flush())
	return file.Name()
}

func (p fleetPlan) result(e stream.Execution, i int) stream.Result {
	r := stream.Result{
		Execution: e, Disposition: stream.Normal, Notes: []string{},
		Subject: stream.Subject{ID: fmt.Sprint("config-", i), Type: "template", Origin: fmt.Sprint("site.yaml:", 4*i), Name: fmt.Sprintf("/etc/app/conf.d/%d.conf", i)},
		Effect:  stream.Effect{Executed: stream.Succeeded, Change: stream.ChangeNone, Verification: stream.VerificationVerified},
	}
	if i >= 3*p.unlike {
		return r
	}
	added := "name = all"
	if i < p.unlike {
		added = "name = " + e.Host
	}
	r.Effect = stream.Effect{Executed: stream.NotRun, Change: stream.ChangeChanged, Verification: stream.VerificationNotPerformed}
	r.Diff = &stream.Diff{
		Type: stream.DiffText, Removed: []string{"name = none"}, Added: []string{added},
		Unified: []string{"@@ -1,4 +1,4 @@", " [server]", "-name = none", "+" + added, " listen = 8080", " workers = 8"},
	}
	return r
}

//go:embed typing.js
var typingScript string

// openPage times the last report in Chromium. The page's policy is taken out, since it would stop the script that measures.
func (b *bench) openPage(name string) {
	page := must(os.ReadFile(filepath.Join(b.dir, "report.html")))
	unguarded := strings.Replace(string(page), `http-equiv="Content-Security-Policy"`, "", 1)
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1400,900", "--user-data-dir=" + filepath.Join(b.dir, "profile"),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root with its sandbox
	}
	args = append(args, "--dump-dom", "file://"+write(b.dir, "timed.html", unguarded+"<script>"+typingScript+"</script>"))
	times := regexp.MustCompile(`opens in \d+ ms, slowest key \d+ ms`).Find(must(exec.Command("chromium", args...).Output()))
	if times == nil {
		check(fmt.Errorf("cannot time the page of %s: its script did not finish", name))
	}
	b.recordReport(fmt.Sprintf("%s, the page of %.0f MB in Chromium", name, float64(len(page))/1e6), "", string(times), "", "", "")
}

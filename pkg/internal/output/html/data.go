package html

import (
	"bufio"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// The types in this file are the data that script/data.js reads. Package json
// escapes "<", so none of it can end its script element.

type legend struct {
	Plan     bool                 `json:"plan"`
	Words    map[report.Word]look `json:"words"`
	Verdicts []verdictData        `json:"verdicts"`
	// Rows holds, the worst first, the indexes of the hosts whose results have the same statuses.
	Rows    [][]int   `json:"rows"`
	Layouts [][]int32 `json:"layouts"`
}

type verdictData struct {
	Label string `json:"label"`
	Tone  string `json:"tone"`
}

type hostData struct {
	Name    string         `json:"name"`
	Address string         `json:"address"`
	Verdict report.Verdict `json:"verdict"`
	Runs    []runData      `json:"runs"`
}

// runData is one execution.
type runData struct {
	Recipe  string         `json:"recipe"`
	Verdict report.Verdict `json:"verdict"`
	Error   string         `json:"error,omitempty"`
	Remarks []string       `json:"remarks,omitempty"`
	About   []string       `json:"about,omitempty"`
	MS      int64          `json:"ms,omitempty"`
	// Layout is an index into the layouts, each of which lists heads of entries.
	// Nearly all hosts share one, so the grid and the filter seldom need more.
	Layout int `json:"layout"`
	// Entries are parallel to the layout. So are Times, which are absent if none took any.
	Entries []int32 `json:"entries"`
	Times   []int32 `json:"times,omitempty"`
}

// writeData writes two script elements, holding one host or entry at a time in memory. The
// second has the entries, numbered from 0, on a line each: the page parses only those that it shows.
func writeData(out *bufio.Writer, r *report.Run, summary report.Summary, d *report.Digest) error {
	numbers := numbering{of: make([]int32, d.Len()), layoutOf: map[string]int{}}
	encoder := json.NewEncoder(out)
	out.WriteString(`<script id="data" type="application/json">{"hosts":[`)
	for i, h := range summary.Hosts {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(hostOf(h, d, &numbers)); err != nil {
			return err
		}
	}
	out.WriteString(`],"legend":`)
	l := legendOf(r, summary, d)
	l.Layouts = numbers.layouts
	if err := encoder.Encode(l); err != nil {
		return err
	}
	out.WriteString("}</script>\n" + `<script id="entries" type="application/x-ndjson">`)
	for _, id := range numbers.order {
		entry, err := d.JSON(id)
		if err != nil {
			return err
		}
		out.Write(entry)
		out.WriteByte('\n')
	}
	out.WriteString("</script>\n")
	return nil
}

// numbering counts entries and layouts in the order of the hosts, so that the page does not depend on which was quicker.
type numbering struct {
	// of holds one more than each entry's number, or 0 if it has none yet.
	of    []int32
	order []report.EntryID

	layouts  [][]int32
	layoutOf map[string]int
}

func (n *numbering) entries(ids []report.EntryID) []int32 {
	numbers := make([]int32, len(ids))
	for i, id := range ids {
		if n.of[id] == 0 {
			n.order = append(n.order, id)
			n.of[id] = int32(len(n.order))
		}
		numbers[i] = n.of[id] - 1
	}
	return numbers
}

func (n *numbering) layout(heads []report.EntryID) int {
	key := fmt.Sprint(heads)
	if _, known := n.layoutOf[key]; !known {
		n.layoutOf[key], n.layouts = len(n.layouts), append(n.layouts, n.entries(heads))
	}
	return n.layoutOf[key]
}

func legendOf(r *report.Run, summary report.Summary, d *report.Digest) legend {
	l := legend{Plan: r.Command() == "plan", Words: map[report.Word]look{}, Rows: rowsOf(summary.Hosts, d)}
	for word, look := range looks {
		look.Quiet = word.Quiet()
		l.Words[word] = look
	}
	for v := range report.Verdicts {
		l.Verdicts = append(l.Verdicts, verdictData{v.Label(r.Mode), verdictTones[v]})
	}
	return l
}

func rowsOf(hosts []*report.Host, d *report.Digest) (rows [][]int) {
	places := map[string]int{}
	for i, h := range hosts {
		key := ""
		for _, e := range h.Executions {
			key += d.Outline(e)
		}
		if _, known := places[key]; !known {
			places[key], rows = len(rows), append(rows, nil)
		}
		rows[places[key]] = append(rows[places[key]], i)
	}
	slices.SortStableFunc(rows, func(a, b []int) int { return int(hosts[a[0]].Verdict - hosts[b[0]].Verdict) })
	return rows
}

func hostOf(h *report.Host, d *report.Digest, numbers *numbering) hostData {
	host := hostData{Name: text.Escape(h.Name), Address: text.Escape(h.Executions[0].Address()), Verdict: h.Verdict}
	for _, e := range h.Executions {
		taken := d.Of(e)
		run := runData{
			Recipe: text.Escape(e.Target.Recipe), Verdict: e.Verdict, Remarks: escaped(e.Remarks()),
			About: escaped(append([]string{e.FactsLine()}, e.BackupLines()...)), MS: e.Outcome.DurationMS,
			Layout: numbers.layout(taken.Heads), Entries: numbers.entries(taken.All),
		}
		if e.Outcome.Error != nil {
			run.Error = text.Escape(report.Message(*e.Outcome.Error))
		}
		if slices.ContainsFunc(taken.TimesMS, func(ms int32) bool { return ms > 0 }) {
			run.Times = taken.TimesMS
		}
		host.Runs = append(host.Runs, run)
	}
	return host
}

// escaped drops empty lines.
func escaped(lines []string) (kept []string) {
	for _, line := range lines {
		if line != "" {
			kept = append(kept, text.Escape(line))
		}
	}
	return kept
}

package html

import (
	"bufio"
	"encoding/json"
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
	Rows [][]int `json:"rows"`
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
	// Entries are indexes into the page's entries. Times is parallel to it, or absent if none took any.
	Entries []int32 `json:"entries"`
	Times   []int32 `json:"times,omitempty"`
}

// writeData writes one JSON object, holding one host or entry at a time in memory.
func writeData(out *bufio.Writer, r *report.Run, summary report.Summary, d *report.Digest) error {
	encoder := json.NewEncoder(out)
	out.WriteString(`{"legend":`)
	if err := encoder.Encode(legendOf(r, summary, d)); err != nil {
		return err
	}
	numbers := numbering{of: make([]int32, d.Len())}
	out.WriteString(`,"hosts":[`)
	for i, h := range summary.Hosts {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(hostOf(h, d, &numbers)); err != nil {
			return err
		}
	}
	out.WriteString(`],"entries":[`)
	for i, id := range numbers.order {
		entry, err := d.JSON(id)
		if err != nil {
			return err
		}
		if i > 0 {
			out.WriteString(",\n")
		}
		out.Write(entry)
	}
	out.WriteString("]}")
	return nil
}

// numbering counts entries in the order of the hosts, so that the page does not depend on which was quicker.
type numbering struct {
	// of holds one more than each entry's number, or 0 if it has none yet.
	of    []int32
	order []report.EntryID
}

func (n *numbering) number(id report.EntryID) int32 {
	if n.of[id] == 0 {
		n.order = append(n.order, id)
		n.of[id] = int32(len(n.order))
	}
	return n.of[id] - 1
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
			About: escaped(append([]string{e.FactsLine()}, e.BackupLines()...)), MS: e.Outcome.DurationMS, Entries: []int32{},
		}
		if e.Outcome.Error != nil {
			run.Error = text.Escape(report.Message(*e.Outcome.Error))
		}
		for _, id := range taken.All {
			run.Entries = append(run.Entries, numbers.number(id))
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

package html

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/output/report"
)

const (
	// namesShown is how many of a row's hosts are named before a click.
	namesShown = 3
	// slowestShown is how many resources the timings name.
	slowestShown = 5
)

// host is one execution on its way into a grid.
type host struct {
	*report.Execution
	resources []report.Entry
	// columns holds the column of each resource.
	columns []int
}

// grid is one recipe on all its hosts.
type grid struct {
	Recipe  string
	Hosts   int
	Columns []column
	Rows    []*row
	Slowest []column
}

type column struct {
	Label string
	// longest is the most time that it took on any host.
	longest int64
}

func (c column) Time() string { return duration(c.longest) }

// row stands for the hosts on which everything had the same status.
type row struct {
	Status look
	Cells  []look
	// Instead is the error or the reason of hosts that have no results.
	Instead string
	// Members are indexes into the details' hosts.
	Members []int

	names []string
	times []int64
}

func gridOf(recipe string, hosts []*host, d *details) *grid {
	g := &grid{Recipe: recipe, Hosts: len(hosts)}
	g.place(hosts)
	rows := map[string]*row{}
	for _, h := range hosts {
		cells := make([]report.Entry, len(g.Columns))
		for i, entry := range h.resources {
			cells[h.columns[i]] = entry
		}
		key := h.signature(cells)
		r := rows[key]
		if r == nil {
			r = newRow(h, cells)
			rows[key], g.Rows = r, append(g.Rows, r)
		}
		if r.Instead != "" && r.Instead != h.instead() {
			r.Instead = "The reasons differ: open the row to read them."
		}
		r.Members = append(r.Members, d.add(h, cells))
		r.names, r.times = append(r.names, h.Target.Host), append(r.times, h.Outcome.DurationMS)
	}
	slices.SortStableFunc(g.Rows, func(a, b *row) int {
		return slices.Index(statuses, a.Status.Word) - slices.Index(statuses, b.Status.Word)
	})
	timed := slices.DeleteFunc(slices.Clone(g.Columns), func(c column) bool { return c.longest == 0 })
	slices.SortStableFunc(timed, func(a, b column) int { return cmp.Compare(b.longest, a.longest) })
	g.Slowest = timed[:min(len(timed), slowestShown)]
	return g
}

// place gives every resource a column. Hosts may differ in their resources, through
// vars or a filter, and a revert may report one id twice.
func (g *grid) place(hosts []*host) {
	columns := map[string][]int{}
	for _, h := range hosts {
		seen := map[string]int{}
		for _, entry := range h.resources {
			if seen[entry.Label] == len(columns[entry.Label]) {
				columns[entry.Label] = append(columns[entry.Label], len(g.Columns))
				g.Columns = append(g.Columns, column{Label: entry.Label})
			}
			i := columns[entry.Label][seen[entry.Label]]
			seen[entry.Label]++
			h.columns = append(h.columns, i)
			g.Columns[i].longest = max(g.Columns[i].longest, entry.DurationMS)
		}
	}
}

// signature is equal for hosts that share a row.
func (h *host) signature(cells []report.Entry) string {
	var key strings.Builder
	fmt.Fprintln(&key, h.Outcome.Status, h.Code())
	for _, cell := range cells {
		key.WriteString(string(cell.Word) + ",")
	}
	for _, section := range h.Sections(false) {
		for _, entry := range section.Entries {
			fmt.Fprintf(&key, "%q %q %q,", section.Title, entry.Word, entry.Label)
		}
	}
	return key.String()
}

func (h *host) instead() string {
	if h.Outcome.Error != nil {
		return h.Outcome.Error.Message
	}
	return h.Outcome.Reason
}

func newRow(h *host, cells []report.Entry) *row {
	r := &row{Status: lookOf(report.Word(h.Outcome.Status))}
	if len(h.resources) == 0 {
		r.Instead = h.instead()
		return r
	}
	for _, cell := range cells {
		r.Cells = append(r.Cells, lookOf(cell.Word))
	}
	return r
}

// Names names the first few hosts.
func (r *row) Names() string {
	if rest := len(r.names) - namesShown; rest > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(r.names[:namesShown], ", "), rest)
	}
	return strings.Join(r.names, ", ")
}

// Time gives the least and the most that a host took.
func (r *row) Time() string {
	switch least, most := duration(slices.Min(r.times)), duration(slices.Max(r.times)); {
	case slices.Max(r.times) == 0:
		return ""
	case least == most:
		return most
	default:
		return least + " – " + most
	}
}

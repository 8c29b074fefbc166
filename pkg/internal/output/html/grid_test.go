package html

import (
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/stream"
)

// hostWith takes results as "label=word".
func hostWith(name string, status stream.Status, results ...string) *host {
	h := &host{Execution: &report.Execution{Outcome: &stream.Outcome{Status: status}}}
	h.Target.Host = name
	for _, result := range results {
		label, word, _ := strings.Cut(result, "=")
		h.resources = append(h.resources, report.Entry{Label: label, Word: report.Word(word)})
	}
	return h
}

func TestEveryResultHasACellAndTheWorstRowComesFirst(t *testing.T) {
	g := gridOf("site", []*host{
		hostWith("a", stream.StatusSuccess, "x=ok", "y=CHANGED"),
		hostWith("b", stream.StatusSuccess, "y=CHANGED", "z=ok"),
		hostWith("c", stream.StatusApplyFailed, "x=FAILED", "x=CHANGED"),
		hostWith("d", stream.StatusSuccess, "y=CHANGED", "x=ok"),
	}, new(details))
	var got []string
	for _, r := range g.Rows {
		line := r.Names() + ":"
		for i, cell := range r.Cells {
			line += " " + g.Columns[i].Label + cell.Mark
		}
		got = append(got, line)
	}
	if want := []string{"c: xX y z x+", "a, d: x· y+ z x", "b: x y+ z· x"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryWordHasAMarkForReadersWithoutColour(t *testing.T) {
	for _, word := range report.Words {
		if l := lookOf(word); l.Mark == "" || l.Tone == "" {
			t.Errorf("%s looks like %+v", word, l)
		}
	}
}

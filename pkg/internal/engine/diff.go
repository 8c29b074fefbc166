package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/stream"
)

// maxDiffed is the largest file that a diff shows as text.
const maxDiffed = 256 << 10

// illustration is a diff whose old side is on its way from the host. The zero value shows nothing.
type illustration struct {
	kind.Comparison
	hidden bool
	mask   func(string) string
	// reads waits for the old side of each of the contents. It is nil if one of them is no short text.
	reads []func() ([]byte, error)
	// held is how many bytes it holds on to.
	held int64
}

// illustrate starts to fetch what the diff of a change needs.
func (w *walk) illustrate(a assessment) illustration {
	shown := illustration{Comparison: a.Comparison, hidden: a.hidden, mask: w.Secrets.Mask}
	if a.hidden || slices.ContainsFunc(a.Contents, func(c kind.ContentChange) bool {
		return max(c.Old.Size, c.New.Size) > maxDiffed || c.New.Held() == nil || !utf8.Valid(c.New.Held())
	}) {
		return shown
	}
	for _, c := range a.Contents {
		shown.reads, shown.held = append(shown.reads, w.session.Read(c.Old)), shown.held+c.Old.Size+c.New.Size
	}
	return shown
}

// contentDiff waits for the old sides. It returns nil if there is no text to show, and reports whether the content holds anything sensitive.
func (shown illustration) contentDiff() (d *stream.Diff, sensitive bool) {
	if shown.hidden {
		return &stream.Diff{Type: stream.DiffRedacted}, true
	}
	d = &stream.Diff{Type: stream.DiffText, Removed: []string{}, Added: []string{}}
	readable := true
	for i, read := range shown.reads {
		old, err := read()
		before, after := string(old), string(shown.Contents[i].New.Held())
		sensitive = sensitive || shown.mask(before) != before || shown.mask(after) != after
		if readable = readable && err == nil && utf8.Valid(old); !readable {
			continue
		}
		// A resource with lists has many files, even if only one is shown.
		if len(shown.reads) > 1 || shown.Lists != nil {
			d.Unified = append(d.Unified, "+++ "+text.Escape(shown.Contents[i].Old.Path))
		}
		addLines(d, before, after)
	}
	if !readable || len(d.Removed)+len(d.Added) == 0 {
		return nil, sensitive
	}
	return d, sensitive
}

// addTo gives a result its diff, and reports whether the content holds anything sensitive.
func (shown illustration) addTo(r *stream.Result) (sensitive bool) {
	if len(shown.Differences) == 0 {
		return false
	}
	switch r.Diff, sensitive = shown.contentDiff(); {
	case r.Diff == nil:
		shown.summarize(r)
	case r.Diff.Type == stream.DiffText:
		for _, d := range shown.Differences {
			if d.Dimension != kind.ContentDimension && d.Dimension != kind.StateDimension {
				r.Notes = append(r.Notes, shown.note(d))
			}
		}
	}
	return sensitive
}

func (shown illustration) listed(dimension string) bool {
	return slices.ContainsFunc(shown.Lists, func(l kind.List) bool { return l.Dimension == dimension })
}

func (shown illustration) note(d stream.Difference) string {
	if d.Desired != "" && slices.ContainsFunc(shown.Lists, func(l kind.List) bool { return l.Dimension == d.Dimension && l.Explained }) {
		return d.Dimension + ": " + d.Observed + " (" + d.Desired + ")"
	}
	if shown.listed(d.Dimension) {
		return d.Dimension + ": " + d.Observed
	}
	return fmt.Sprintf("%s: %s -> %s", d.Dimension, d.Observed, d.Desired)
}

func (shown illustration) summarize(r *stream.Result) {
	var current, desired []string
	counts := map[string]int{}
	for _, d := range shown.Differences {
		switch {
		case shown.listed(d.Dimension):
			r.Notes = append(r.Notes, shown.note(d))
			counts[d.Dimension]++
		case d.Dimension == kind.StateDimension:
			current, desired = append(current, d.Observed), append(desired, d.Desired)
		default:
			current, desired = append(current, d.Dimension+" "+d.Observed), append(desired, d.Dimension+" "+d.Desired)
		}
	}
	for _, l := range shown.Lists {
		if n := cmp.Or(l.Total, counts[l.Dimension]); n > 0 {
			current, desired = append(current, fmt.Sprintf("%d %s", n, l.Counted)), append(desired, "0 "+l.Counted)
		}
	}
	r.Diff = &stream.Diff{Type: stream.DiffSummary, Current: strings.Join(current, ", "), Desired: strings.Join(desired, ", ")}
}

// addLines adds the lines that differ between two texts.
func addLines(d *stream.Diff, before, after string) {
	unified, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil || len(unified.Hunks) == 0 {
		return
	}
	escaped := func(line string) string { return text.Escape(strings.TrimSuffix(line, "\n")) }
	for _, hunk := range unified.Hunks {
		for _, line := range hunk.Lines {
			switch line.Kind {
			case udiff.Delete:
				d.Removed = append(d.Removed, escaped(line.Content))
			case udiff.Insert:
				d.Added = append(d.Added, escaped(line.Content))
			}
		}
	}
	// The first two lines name files.
	for _, line := range slices.Collect(strings.Lines(unified.String()))[2:] {
		d.Unified = append(d.Unified, escaped(line))
	}
}

// deferredReports holds back records, in order, while their diffs are on their way, so that those share a round trip.
type deferredReports struct {
	waiting []func()
	held    int64
}

func (d *deferredReports) add(held int64, report func()) {
	const maxWaiting, maxHeld = 1024, 4 << 20
	if d.waiting, d.held = append(d.waiting, report), d.held+held; d.held == 0 || d.held >= maxHeld || len(d.waiting) >= maxWaiting {
		d.flush()
	}
}

// flush reports whether anything was waiting.
func (d *deferredReports) flush() bool {
	waiting := d.waiting
	*d = deferredReports{}
	for _, report := range waiting {
		report()
	}
	return waiting != nil
}

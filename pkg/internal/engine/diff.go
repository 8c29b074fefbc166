package engine

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/stream"
)

// maxDiffed is the largest file that a diff shows as text.
const maxDiffed = 256 << 10

// hidden reports whether the content of a node's file must stay out of every record.
// That includes the public part of a file in which another resource puts a sensitive one.
func (w *walk) hidden(n *model.Node) bool {
	p, _ := pathOf(n)
	return w.HideContent || n.Sensitive || w.bindings[n].Sensitive || w.veiled[p]
}

// illustrate starts to fetch what the diff of a change needs. It returns the
// function that waits for that and adds the diff, and how many bytes that holds on to.
func (w *walk) illustrate(n *model.Node, c kind.Comparison) (add func(*stream.Result), held int64) {
	switch content := c.Content; {
	case len(c.Differences) == 0:
		return func(*stream.Result) {}, 0
	case content != nil && w.hidden(n):
		return func(r *stream.Result) { r.Diff = &stream.Diff{Type: stream.DiffRedacted} }, 0
	case content == nil || max(content.Old.Size, content.New.Size) > maxDiffed || !utf8.Valid(content.New.Held()):
		return func(r *stream.Result) { summarize(r, c.Differences) }, 0
	}
	read := w.observer.Read(c.Content.Old)
	return func(r *stream.Result) {
		old, err := read()
		if err == nil && utf8.Valid(old) {
			r.Diff = textDiff(string(old), string(c.Content.New.Held()))
		}
		if r.Diff == nil {
			summarize(r, c.Differences)
			return
		}
		for _, d := range c.Differences {
			if d.Dimension != kind.ContentDimension && d.Dimension != "state" {
				r.Notes = append(r.Notes, note(d))
			}
		}
	}, c.Content.Old.Size + c.Content.New.Size
}

func note(d stream.Difference) string {
	if d.Dimension == "purge" {
		return "purge: " + d.Observed
	}
	return fmt.Sprintf("%s: %s -> %s", d.Dimension, d.Observed, d.Desired)
}

func summarize(r *stream.Result, differences []stream.Difference) {
	var current, desired []string
	strays := 0
	for _, d := range differences {
		switch d.Dimension {
		case "purge":
			r.Notes, strays = append(r.Notes, note(d)), strays+1
		case "state":
			current, desired = append(current, d.Observed), append(desired, d.Desired)
		default:
			current, desired = append(current, d.Dimension+" "+d.Observed), append(desired, d.Dimension+" "+d.Desired)
		}
	}
	if strays > 0 {
		current, desired = append(current, fmt.Sprintf("%d unmanaged", strays)), append(desired, "0 unmanaged")
	}
	r.Diff = &stream.Diff{Type: stream.DiffSummary, Current: strings.Join(current, ", "), Desired: strings.Join(desired, ", ")}
}

// textDiff returns nil if no line differs, as for a new empty file.
func textDiff(before, after string) *stream.Diff {
	unified, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil || len(unified.Hunks) == 0 {
		return nil
	}
	shown := func(line string) string { return text.Escape(strings.TrimSuffix(line, "\n")) }
	d := &stream.Diff{Type: stream.DiffText, Removed: []string{}, Added: []string{}}
	for _, hunk := range unified.Hunks {
		for _, line := range hunk.Lines {
			switch line.Kind {
			case udiff.Delete:
				d.Removed = append(d.Removed, shown(line.Content))
			case udiff.Insert:
				d.Added = append(d.Added, shown(line.Content))
			}
		}
	}
	for line := range strings.Lines(unified.String()) {
		d.Unified = append(d.Unified, shown(line))
	}
	d.Unified = d.Unified[2:] // the two lines that name files
	return d
}

package html

import (
	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/stream"
)

// The tones are classes of the style sheet. None stands alone: a word or a mark says the same.
const (
	toneBad     = "bad"
	toneHeld    = "held"
	toneWarn    = "warn"
	toneChanged = "changed"
	toneUnknown = "unknown"
	toneGood    = "good"
	toneIdle    = "idle"
)

// look is how a word appears.
type look struct {
	Mark  string `json:"mark"`
	Tone  string `json:"tone"`
	Quiet bool   `json:"quiet"`
}

var looks = map[report.Word]look{
	report.WordOK:            {Mark: "✓", Tone: toneGood},
	report.WordPass:          {Mark: "✓", Tone: toneGood},
	report.WordChanged:       {Mark: "+", Tone: toneChanged},
	report.WordDrift:         {Mark: "≠", Tone: toneWarn},
	report.WordUnmanaged:     {Mark: "*", Tone: toneWarn},
	report.WordPossible:      {Mark: "~", Tone: toneWarn},
	report.WordUnknown:       {Mark: "?", Tone: toneUnknown},
	report.WordNotAuditable:  {Mark: "?", Tone: toneIdle},
	report.WordSkip:          {Mark: "–", Tone: toneIdle},
	report.WordNotApplicable: {Mark: "–", Tone: toneIdle},
	report.WordGuard:         {Mark: "–", Tone: toneIdle},
	report.WordBlocked:       {Mark: "∅", Tone: toneIdle},
	report.WordNotRun:        {Mark: "∅", Tone: toneHeld},
	report.WordFailed:        {Mark: "✕", Tone: toneBad},
	report.WordError:         {Mark: "✕", Tone: toneBad},
	report.WordIndet:         {Mark: "!", Tone: toneBad},
}

var verdictTones = [report.Verdicts]string{
	report.Indeterminate: toneBad, report.Failed: toneBad, report.Unreachable: toneBad, report.NotRun: toneHeld,
	report.Drifted: toneWarn, report.Changed: toneChanged, report.Unconfirmed: toneUnknown, report.OK: toneGood,
}

func worstTone(hosts [report.Verdicts]int) string {
	for v, n := range hosts {
		if n > 0 {
			return verdictTones[v]
		}
	}
	return toneGood
}

// tile counts the hosts of one verdict.
type tile struct {
	Verdict     report.Verdict
	Label, Tone string
	Count       int
}

// tiles has the counts that a reader comes for even if they are 0, and the others if they are not.
func tiles(mode stream.Mode, hosts [report.Verdicts]int) (all []tile) {
	usual := report.Changed
	if mode == stream.ModeAudit {
		usual = report.Drifted
	}
	for v := range report.Verdicts {
		if hosts[v] > 0 || v == report.Failed || v == usual || v == report.OK || v == report.NotRun && mode == stream.ModeApply {
			all = append(all, tile{v, v.Label(mode), verdictTones[v], hosts[v]})
		}
	}
	return all
}

// total counts the resources of one word.
type total struct {
	Word report.Word
	look
	Count int
}

func totals(counts report.Counts) (all []total) {
	for _, word := range report.Words {
		if counts[word] > 0 {
			all = append(all, total{word, looks[word], counts[word]})
		}
	}
	return all
}

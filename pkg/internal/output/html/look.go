package html

import (
	"time"

	"github.com/sinter/sinter/pkg/internal/output/report"
)

// look is how a word appears. Its Mark tells it apart without its Tone, which is a colour.
type look struct {
	Word       report.Word
	Mark, Tone string
}

// statuses lists those of executions, the worst first, as rows are sorted.
var statuses = []report.Word{"indeterminate", "apply_failed", "plan_error", "error", "not_run", "drift", "success", "no_drift"}

var looks = map[report.Word]look{
	report.WordOK:            {Mark: "·", Tone: "good"},
	report.WordPass:          {Mark: "·", Tone: "good"},
	report.WordChanged:       {Mark: "+", Tone: "changed"},
	report.WordDrift:         {Mark: "≠", Tone: "warn"},
	report.WordPossible:      {Mark: "~", Tone: "warn"},
	report.WordUnknown:       {Mark: "?", Tone: "unknown"},
	report.WordNotAuditable:  {Mark: "?", Tone: "unknown"},
	report.WordSkip:          {Mark: "–", Tone: "idle"},
	report.WordNotApplicable: {Mark: "–", Tone: "idle"},
	report.WordGuard:         {Mark: "g", Tone: "idle"},
	report.WordBlocked:       {Mark: "b", Tone: "warn"},
	report.WordNotRun:        {Mark: "n", Tone: "warn"},
	report.WordFailed:        {Mark: "X", Tone: "bad"},
	report.WordError:         {Mark: "X", Tone: "bad"},
	report.WordIndet:         {Mark: "!", Tone: "bad"},

	"success": {Tone: "good"}, "no_drift": {Tone: "good"}, "drift": {Tone: "warn"},
	"plan_error": {Tone: "bad"}, "apply_failed": {Tone: "bad"}, "indeterminate": {Tone: "bad"}, "error": {Tone: "bad"},
}

func lookOf(word report.Word) look {
	l := looks[word]
	l.Word = word
	return l
}

func duration(ms int64) string {
	d := time.Duration(ms) * time.Millisecond
	if d >= time.Second {
		d = d.Round(100 * time.Millisecond)
	}
	return d.String()
}

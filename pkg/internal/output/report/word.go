package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/stream"
)

// Word is the status that opens an [Entry].
type Word string

// The words of plan, apply and revert, then those of audit.
const (
	WordOK       Word = "ok"
	WordChanged  Word = "CHANGED"
	WordPossible Word = "POSSIBLE"
	WordFailed   Word = "FAILED"
	WordIndet    Word = "INDET"
	WordSkip     Word = "skip"
	WordGuard    Word = "guard"
	WordBlocked  Word = "blocked"
	WordUnknown  Word = "?"
	WordNotRun   Word = "not_run"

	WordPass          Word = "PASS"
	WordDrift         Word = "DRIFT"
	WordNotAuditable  Word = "NOT_AUDITABLE"
	WordNotApplicable Word = "NOT_APPLICABLE"
	WordError         Word = "ERROR"
	WordUnmanaged     Word = "UNMANAGED"
)

// Words lists every [Word], in the order that totals show them.
var Words = []Word{
	WordOK, WordPass, WordChanged, WordDrift, WordUnmanaged, WordPossible, WordUnknown, WordNotAuditable,
	WordSkip, WordGuard, WordNotApplicable, WordBlocked, WordNotRun, WordFailed, WordError, WordIndet,
}

// Quiet says that a resource with this word was already right, or was skipped.
func (w Word) Quiet() bool {
	return w == WordOK || w == WordPass || w == WordSkip || w == WordGuard || w == WordNotApplicable
}

func effectWord(e stream.Effect) Word {
	switch {
	case e.Executed == stream.Indeterminate:
		return WordIndet
	case e.Executed == stream.Failed, e.Verification == stream.VerificationFailed:
		return WordFailed
	case e.Unknown:
		return WordUnknown
	case e.Change == stream.ChangeChanged:
		return WordChanged
	case e.Change == stream.ChangeNone:
		return WordOK
	}
	return WordPossible
}

// Counts says how many resources had each word.
type Counts map[Word]int

// Total is the number of resources.
func (c Counts) Total() (total int) {
	for _, n := range c {
		total += n
	}
	return total
}

// countNames spells the words for a summary, so that searching a report for a word finds only resources.
var countNames = map[Word]string{WordUnknown: "unknown", WordIndet: "indeterminate", WordSkip: "skipped", WordGuard: "guarded"}

// Summary gives the counts as the summary line of a mode has them.
func (c Counts) Summary(mode stream.Mode) string {
	line := fmt.Sprintf("total=%d", c.Total())
	if mode == stream.ModeAudit {
		return line + fmt.Sprintf(" compliant=%d drifted=%d not_auditable=%d not_applicable=%d errors=%d",
			c[WordPass], c[WordDrift], c[WordNotAuditable], c[WordNotApplicable], c[WordError])
	}
	for _, w := range Words {
		if c[w] > 0 {
			line += fmt.Sprintf(" %s=%d", cmp.Or(countNames[w], strings.ToLower(string(w))), c[w])
		}
	}
	return line
}

// Some lists the first few names, and counts the rest.
func Some(names []string, most int) string {
	if rest := len(names) - most; rest > 1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), rest)
	}
	return strings.Join(names, ", ")
}

// Plural counts things whose plural ends in s.
func Plural(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

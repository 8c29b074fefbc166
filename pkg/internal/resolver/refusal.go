package resolver

import (
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/sinter/sinter/pkg/internal/diag"
	"github.com/sinter/sinter/pkg/internal/exit"
	"github.com/sinter/sinter/pkg/internal/plain"
	"github.com/sinter/sinter/pkg/stream"
)

// maxProblems is the most problems that one record lists.
const maxProblems = 200

// Refusal describes err for the stream, with each of its problems once.
func Refusal(err error) stream.Error {
	refusal := stream.Error{Failure: exit.Failure(err, stream.ClassSchema)}
	problems := diag.Problems(err)
	if len(problems) == 1 && problems[0].At.File == "" {
		return refusal
	}
	seen := map[diag.Problem]bool{}
	for _, p := range problems {
		if !seen[p] && len(seen) < maxProblems {
			refusal.Problems = append(refusal.Problems, stream.Problem{File: p.At.File, Line: p.At.Line, Column: p.At.Column, Message: p.Message})
		}
		seen[p] = true
	}
	refusal.Message = problems[0].Error()
	if more := len(seen) - 1; more > 0 {
		refusal.Message += fmt.Sprintf(" (and %d more)", more)
	}
	return refusal
}

var (
	// A template is as sensitive as its resource, which another file declares. So only
	// what has the ending and the keys of a recipe, bundle or state file is quoted.
	documentName = regexp.MustCompile(`(?i)\.(ya?ml|json|toml|sls|zy)$`)
	documentKey  = regexp.MustCompile(`(?m)^\W*(resources|recipes|handlers|include|hosts)\b|\b(file|service|pkg|cmd|user|group)\.[a-z]+"?:`)
	// marked also finds the ways to misspell "sensitive", and words that usually lead a secret.
	marked = regexp.MustCompile(`(?i)\bs[ens]{2,3}[aeit]{1,4}v|passw|token`)
	// An inventory does not say which of its vars a recipe declares sensitive.
	inventoryKey = regexp.MustCompile(`(?m)^[{"\[]*(hosts|groups)\b|^\s*"hosts"\s*:\s*\{`)
	varsKey      = regexp.MustCompile(`\bvars\b`)
)

// AllowQuotes marks the problems whose source line a report may show: those of
// files with nothing sensitive anywhere. It goes by the text, since a file with
// a problem may not parse, and where a value ends is then anyone's guess.
func AllowQuotes(problems []stream.Problem) {
	public := map[string]bool{}
	for i, p := range problems {
		if _, judged := public[p.File]; !judged {
			public[p.File] = isPublic(p.File)
		}
		problems[i].Quotable = p.Line > 0 && public[p.File]
	}
}

func isPublic(path string) bool {
	const largest = 4 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest || !documentName.MatchString(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	text, err := io.ReadAll(plain.Decode(file))
	return err == nil && documentKey.Match(text) && !marked.Match(text) && !(inventoryKey.Match(text) && varsKey.Match(text))
}

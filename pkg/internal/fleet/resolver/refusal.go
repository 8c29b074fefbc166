package resolver

import (
	"fmt"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/stream"
)

// maxProblems is the most problems that one record lists.
const maxProblems = 200

// Refusal describes err for the stream, with each of its problems once.
func (r Request) Refusal(err error) stream.Error {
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
	allowQuotes(refusal.Problems, r.source().File)
	if unlisted := len(seen) - maxProblems; unlisted > 0 {
		refusal.Problems = append(refusal.Problems, stream.Problem{Message: fmt.Sprintf("%d more problem(s) are not listed: correct these first", unlisted)})
	}
	refusal.Message = problems[0].Error()
	if more := len(seen) - 1; more > 0 {
		refusal.Message += fmt.Sprintf(" (and %d more)", more)
	}
	return refusal
}

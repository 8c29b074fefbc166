package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/stream"
)

// partialRemark says that the run was partial, and how much it left out. It is empty for a whole run.
func (r *Run) partialRemark() string {
	var first *stream.Partial
	selected, leftOut, count := 0, 0, 0
	for _, e := range r.Executions {
		if p := e.Partial; p != nil {
			first, selected, leftOut, count = cmp.Or(first, p), selected+p.Selected, leftOut+p.LeftOut, count+1
		}
	}
	if first == nil {
		return ""
	}
	var options []string
	for i, names := range [][]string{first.Tags, first.SkipTags, first.Only} {
		if names != nil {
			options = append(options, [...]string{"--tags ", "--skip-tags ", "--only "}[i]+strings.Join(names, ","))
		}
	}
	remark := fmt.Sprintf("partial run (%s): %d of %d resource(s) were left out", strings.Join(options, " "), leftOut, selected+leftOut)
	if count > 1 {
		remark += fmt.Sprintf(", over %d executions", count)
	}
	return remark
}

// unchecked counts the resources, on all hosts, that only their own checks could have judged.
func (r *Run) unchecked() (count int) {
	for _, e := range r.Executions {
		if e.Outcome != nil {
			count += e.Outcome.Unchecked
		}
	}
	return count
}

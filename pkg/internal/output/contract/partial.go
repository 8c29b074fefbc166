package contract

import "github.com/sinter/sinter/pkg/internal/output/report"

// partialObject is present if --tags, --skip-tags or --only chose the resources.
type partialObject struct {
	Tags     []string `json:"tags"`
	SkipTags []string `json:"skip_tags"`
	Only     []string `json:"only"`
	Selected int      `json:"selected"`
	LeftOut  int      `json:"left_out"`
}

func partialOf(e *report.Execution) *partialObject {
	p := e.Partial
	if p == nil {
		return nil
	}
	return &partialObject{list(p.Tags), list(p.SkipTags), list(p.Only), p.Selected, p.LeftOut}
}

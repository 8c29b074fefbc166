package usage

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Rollout makes an apply go through its hosts in batches.
type Rollout struct {
	Batch       string `long:"batch" value-name:"SIZES" unquote:"false" description:"Apply in batches of these sizes, such as 1,25%; the last size repeats"`
	BeforeBatch string `long:"before-batch" value-name:"CMD" unquote:"false" description:"Run a shell command here before each batch, with its hosts in SINTER_HOSTS"`
	AfterBatch  string `long:"after-batch" value-name:"CMD" unquote:"false" description:"Run a shell command here after each batch that has succeeded"`
}

// Sizes returns the sizes that --batch gives for a number of hosts, or nil without that option.
// A percentage is rounded down, but to no less than one host.
func (r Rollout) Sizes(hosts int) ([]int, error) {
	if r.Batch == "" {
		if r != (Rollout{}) {
			return nil, errors.New("--before-batch and --after-batch need --batch: give the sizes, such as --batch 1,25%")
		}
		return nil, nil
	}
	var sizes []int
	for word := range strings.SplitSeq(r.Batch, ",") {
		number, percent := strings.CutSuffix(strings.TrimSpace(word), "%")
		size, err := strconv.Atoi(number)
		if err != nil || size < 1 || percent && size > 100 {
			return nil, fmt.Errorf("--batch cannot have the size %q: give a number of hosts, or a percentage from 1%% to 100%%, such as --batch 1,25%%", word)
		}
		if percent {
			size = max(1, hosts*size/100)
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}

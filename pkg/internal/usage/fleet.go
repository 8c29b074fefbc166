package usage

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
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

// Run holds the options of an ad hoc command. Resolve owns them.
type Run struct {
	Shell   bool   `long:"shell" description:"Give the command, its words joined by spaces, to /bin/sh on the host"`
	Timeout string `long:"timeout" value-name:"SECONDS" unquote:"false" description:"Kill the command after this time, such as 30 or 5m; the default is 300"`
}

// Seconds returns the time limit.
func (r Run) Seconds() (int, error) {
	given := cmp.Or(r.Timeout, "300")
	if _, err := strconv.Atoi(given); err == nil {
		given += "s"
	}
	limit, err := time.ParseDuration(given)
	if err != nil || limit < time.Second || limit > 24*time.Hour || limit%time.Second != 0 {
		return 0, fmt.Errorf("--timeout must be whole seconds from 1 to 86400, or a time such as 5m, not %q", r.Timeout)
	}
	return int(limit / time.Second), nil
}

package schedule

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

func TestHowHostsAreCutIntoBatches(t *testing.T) {
	for sizes, want := range map[string][]int{
		"4":      {4, 4, 2},
		"1,25%":  {1, 2, 2, 2, 2, 1},
		"1, 2,5": {1, 2, 5, 2},
		"8,1%":   {8, 1, 1},
		"100%":   {10},
		"99,1":   {10},
	} {
		s := &stage{Options: rolling(usage.Rollout{Batch: sizes})}
		for i := range 20 {
			s.executions = append(s.executions, &execution{target: stream.Target{Execution: stream.Execution{Host: fmt.Sprint(i % 10)}}})
		}
		var got []int
		err := s.cutBatches()
		for _, b := range s.batches {
			if got = append(got, len(b.hosts)); len(b.executions) != 2*len(b.hosts) {
				t.Errorf("%s: %v have %d executions", sizes, b.hosts, len(b.executions))
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gives %v, %v", sizes, got, err)
		}
	}
}

func rolling(r usage.Rollout) Options {
	return Options{Mode: stream.ModeApply, Changes: usage.Changes{Rollout: r}}
}

func TestWrongBatchOptionsStartNothing(t *testing.T) {
	hosts := downHosts(t, func() {})
	for _, r := range []usage.Rollout{{Batch: "0"}, {Batch: "1,"}, {Batch: "101%"}, {Batch: "2.5%"}, {Batch: "-1"}, {BeforeBatch: "true"}, {AfterBatch: "true"}} {
		if code, out := run(t, hosts, rolling(r)); code != 2 || started(t, out) != "" || !strings.Contains(out, "--batch") {
			t.Errorf("%+v: exit %d\n%s", r, code, out)
		}
	}
}

func TestAWholeBatchStartsHoweverSoonOneHostFails(t *testing.T) {
	_, out := run(t, downHosts(t, func() {}), rolling(usage.Rollout{Batch: "2"}))
	if started(t, out) != "1a 1b" || len(records[stream.Outcome](t, out)) != 6 || len(records[stream.Batch](t, out)) != 1 {
		t.Error(out)
	}
}

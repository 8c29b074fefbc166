package join

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/output/report"
)

const (
	begin = `{"record":"begin","version":1}` + "\n"
	end   = `{"record":"end"}` + "\n"
)

// audited is the stream of a share that ran the recipes z and then y on its hosts, and found nothing.
func audited(index int, hosts ...string) string {
	text := begin + fmt.Sprintf(`{"record":"shard","index":%d,"count":3,"digest":"same"}`, index) + `
{"record":"invocation","inventory":"hosts.yaml"}
{"record":"selection","recipe":"z"}
{"record":"selection","recipe":"y"}
`
	outcomes := `{"record":"run","mode":"audit"}` + "\n"
	for _, recipe := range []string{"z", "y"} {
		for _, host := range hosts {
			text += fmt.Sprintf(`{"record":"target","recipe":%q,"host":%q}`+"\n", recipe, host)
			outcomes += fmt.Sprintf(`{"record":"outcome","recipe":%q,"host":%q,"status":"no_drift"}`+"\n", recipe, host)
		}
	}
	return text + outcomes + end
}

func refused(message string) string {
	return begin + `{"record":"error","kind":"schema","message":"` + message + `"}` + "\n" + end
}

var one, two, three = audited(1, "b", "d"), audited(2), audited(3, "a", "c")

// joined reads streams from the files f1, f2 and so on.
func joined(t *testing.T, streams ...string) *report.Run {
	t.Chdir(t.TempDir())
	var paths []string
	for i, text := range streams {
		paths = append(paths, fmt.Sprint("f", i+1))
		if err := os.WriteFile(paths[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := new(report.Run)
	run.Close(run.ReadLines(Files(paths), nil))
	return run
}

func TestSharesAreJoinedInTheOrderOfOneController(t *testing.T) {
	run := joined(t, three, one, two)
	var order []string
	for _, e := range run.Executions {
		order = append(order, e.Target.Recipe+e.Target.Host)
	}
	if !slices.Equal(order, strings.Fields("za zb zc zd ya yb yc yd")) || run.Code() != 0 || len(run.Selections) != 2 || run.Shard != nil {
		t.Errorf("exit %d, %v, %+v", run.Code(), order, run.Failure())
	}
}

func TestAFaultyShareIsNamed(t *testing.T) {
	resolved, _, _ := strings.Cut(three, `{"record":"run"`)
	for _, c := range []struct {
		says    string
		streams []string
	}{
		{"share 2/3 is missing", []string{one, three}},
		{"shares 1/3, 3/3 are missing", []string{two}},
		{"share 1/3 (f1) is repeated in f4", []string{one, two, three, one}},
		{"share 3/3 (f3) is cut short", []string{one, two, strings.TrimSuffix(three, end)}},
		{"share 3/3 (f3) is damaged", []string{one, two, three + three}},
		{"f3 holds no stream", []string{one, two, ""}},
		{"f1 holds no stream", []string{""}},
		{"share 1/3 (f1) is of another run", []string{strings.Replace(one, "same", "other", 1), two, three}},
		{"divide the hosts differently", []string{one, two, strings.Replace(three, `"count":3`, `"count":4`, 1)}},
		{"share 3/3 (f3) is of another run", []string{one, two, strings.Replace(three, "audit", "plan", 1)}},
		{"share 3/3 (f3) is of another run", []string{one, two, strings.Replace(three, `"audit"`, `"audit","checks":true`, 1)}},
		{"share 3/3 (f3) is of another run", []string{one, two, strings.Replace(three, `"audit"`, `"audit","unmanaged":"drift"`, 1)}},
		{"share 3/3 (f3) has not been through a host stage", []string{one, two, resolved + end}},
		{"f3 was refused: no such file", []string{one, two, refused("no such file")}},
		{"f2 was refused: second", []string{refused("first"), refused("second")}},
		{"f4 is not a share", []string{one, two, three, strings.Replace(one, "shard", "other", 1)}},
	} {
		if run := joined(t, c.streams...); run.Code() != 6 || !strings.Contains(run.Failure().Message, c.says) {
			t.Errorf("want %q, got exit %d: %s", c.says, run.Code(), run.Failure().Message)
		}
	}
}

func TestAShareThatIsCutAnywhereNeverPassesForWhole(t *testing.T) {
	for size := 0; size < len(three)-1; size += 3 {
		if run := joined(t, one, two, three[:size]); run.Code() != 6 || !strings.Contains(run.Failure().Message, "f3") || len(run.Executions) < 4 {
			t.Fatalf("cut to %d bytes: exit %d, %s", size, run.Code(), run.Failure().Message)
		}
	}
}

func TestSharesThatAreRefusedAlikeGiveTheRefusalOnce(t *testing.T) {
	if run := joined(t, refused("bad recipe"), refused("bad recipe")); run.Code() != 2 || run.Failure().Message != "bad recipe" {
		t.Errorf("exit %d: %s", run.Code(), run.Failure().Message)
	}
}

func TestOneFileThatIsNoShareIsRenderedAsItIs(t *testing.T) {
	whole := strings.Replace(one, "shard", "other", 1)
	for text, code := range map[string]int{whole: 0, strings.TrimSuffix(whole, end): 6, refused("bad recipe"): 2} {
		if run := joined(t, text); run.Code() != code {
			t.Errorf("exit %d for\n%s", run.Code(), text)
		}
	}
}

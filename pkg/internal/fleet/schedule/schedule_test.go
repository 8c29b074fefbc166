package schedule

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// downHosts describes two recipes on three hosts that hang up on every login, after calling stall.
func downHosts(t *testing.T, stall func()) string {
	var text [2]string
	for _, host := range []string{"a", "b", "c"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { listener.Close() })
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				stall()
				conn.Close()
			}
		}()
		for i := range text {
			text[i] += fmt.Sprintf(`{"record":"target","recipe":"%d","host":%q,"run_id":"run","ssh":{"address":"127.0.0.1","port":%d,"user":"u","known_hosts":%q,"identity_agent":"none"}}`+"\n",
				i+1, host, listener.Addr().(*net.TCPAddr).Port, os.DevNull)
		}
	}
	return begin + text[0] + text[1] + end
}

func started(t *testing.T, out string) string {
	var names []string
	for _, s := range records[stream.Start](t, out) {
		names = append(names, s.Recipe+s.Host)
	}
	return strings.Join(names, " ")
}

func TestWhatIsStartedAfterAFailure(t *testing.T) {
	hosts := downHosts(t, func() {})
	for _, c := range []struct {
		Options
		want string
	}{
		{Options{Mode: stream.ModePlan}, "1a 1b 1c 2a 2b 2c"},
		{Options{Mode: stream.ModeAudit, Hosts: usage.Hosts{Parallel: 2}}, "1a 1b 1c 2a 2b 2c"},
		{applying, "1a"},
		{Options{Mode: stream.ModeApply, Changes: usage.Changes{MaxFailures: 1}}, "1a 1b"},
		{Options{Mode: stream.ModeApply, Changes: usage.Changes{MaxFailures: 9}}, "1a 1b 1c"},
	} {
		code, out := run(t, hosts, c.Options)
		outcomes := records[stream.Outcome](t, out)
		if got := started(t, out); code != 3 || got != c.want || len(outcomes) != 6 {
			t.Errorf("%+v: exit %d, started %s, %d outcomes", c, code, got, len(outcomes))
		}
		if slices.ContainsFunc(outcomes, func(o stream.Outcome) bool {
			return o.Status == stream.StatusNotRun && !strings.Contains(o.Reason, "1 @ ")
		}) {
			t.Errorf("a reason names no failed execution:\n%s", out)
		}
	}
}

func TestAJournalIsNeverOverwrittenAndRevertsTheLastRecipeFirst(t *testing.T) {
	hosts, options := downHosts(t, func() {}), applying
	options.Journal = filepath.Join(t.TempDir(), "journal")
	run(t, hosts, options)
	journal, _ := os.ReadFile(options.Journal)
	if _, out := run(t, string(journal), Options{Mode: stream.ModeApply, Revert: true}); started(t, out) != "2a 2b 2c" {
		t.Errorf("the revert started %s", started(t, out))
	}
	code, out := run(t, hosts, options)
	if after, _ := os.ReadFile(options.Journal); code != 2 || started(t, out) != "" || !bytes.Equal(after, journal) {
		t.Errorf("exit %d\n%s", code, out)
	}
}

func TestARevertWithoutAJournalContactsNoHost(t *testing.T) {
	code, out := run(t, downHosts(t, func() {}), Options{Mode: stream.ModeApply, Revert: true})
	if code != 0 || strings.Count(out, "nothing was reverted") != 6 {
		t.Errorf("exit %d\n%s", code, out)
	}
}

func TestParallelHostsFinishButNothingFollowsTheirFailure(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	hosts := downHosts(t, func() {
		both.Done()
		both.Wait()
	})
	_, out := run(t, hosts, Options{Mode: stream.ModeApply, Hosts: usage.Hosts{Parallel: 2}})
	if started(t, out) != "1a 1b" || strings.Count(out, "closed during the login") != 2 {
		t.Error(out)
	}
}

func TestARecipeWaitsForTheOneBeforeItEverywhere(t *testing.T) {
	_, out := run(t, downHosts(t, func() {}), Options{Mode: stream.ModePlan, Hosts: usage.Hosts{Parallel: 6}})
	before, _, _ := strings.Cut(out, `"start","recipe":"2"`)
	if strings.Count(before, `"record":"outcome"`) != 3 {
		t.Error(out)
	}
}

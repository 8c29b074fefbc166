package e2e

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sinter/sinter/e2e/harness"
	"github.com/sinter/sinter/e2e/lab"
)

func TestTheExampleRollsThroughHAProxyWithNoFailedRequest(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	if err := os.CopyFS(w.Dir, os.DirFS(filepath.Join(harness.Checkout(), "examples/rollout"))); err != nil {
		t.Fatal(err)
	}
	hosts := rolloutHosts(w, "lb", "web1", "web2", "web3", "web4")
	lb, web := hosts[0], hosts[1:]
	w.Sinter("apply", "setup.yaml", "--inventory", "hosts.yaml", "--sudo", "--parallel", "4").Want(0)
	served := func() (all string) {
		for _, h := range web {
			all += h.Run("curl -s localhost:8080 || echo down")
		}
		return all
	}
	const invocation = "systemctl show -p InvocationID nginx"

	seen := rolloutAsk(lb, func() { w.Sh("./roll-out.sh --var release=two").Want(0) })
	t.Logf("a sound change: %v", seen)
	if got := served(); seen.errors > 0 || seen.requests == 0 || got != "web1 two\nweb2 two\nweb3 two\nweb4 two\n" {
		t.Fatalf("%v, and the hosts serve\n%s", seen, got)
	}

	// nginx will not start with the port that the hosts of the second batch now get.
	w.Write("hosts.yaml", strings.NewReplacer("web2: {}", "web2: {vars: {port: 99999}}", "web3: {}", "web3: {vars: {port: 99999}}").Replace(w.Read("hosts.yaml")))
	untouched := web[3].Run(invocation)
	seen = rolloutAsk(lb, func() {
		w.Sh("./roll-out.sh --var release=three").Want(5).Says("not_run", "--after-batch was not run for web2, web3")
	})
	t.Logf("a change that breaks the second batch: %v", seen)
	if got := served(); seen.errors > 0 || seen.requests == 0 || got != "web1 three\ndown\ndown\nweb4 two\n" || web[3].Run(invocation) != untouched {
		t.Errorf("%v, and the hosts serve\n%s", seen, got)
	}
	drained := lb.Run("echo show stat | socat stdio /run/haproxy/admin.sock | grep DRAIN | cut -d, -f2")
	if drained != "web2\nweb3\n" {
		t.Errorf("drained are %q", drained)
	}

	// The client would have noticed: a stopped host that is not drained costs it requests.
	web[3].Run("systemctl stop nginx")
	var control rolloutCounts
	for range 4 {
		control.ask(lb)
	}
	if control.errors == 0 {
		t.Errorf("with a host down: %v", control)
	}
}

// rolloutHosts boots hosts on one network, which ssh knows by the given names. An application host has Python.
func rolloutHosts(w *harness.Workspace, names ...string) (hosts []*harness.Host) {
	config := filepath.Join(w.Home, ".ssh/config")
	for _, name := range names {
		h := w.HostWith(lab.Config{Name: name, Python: strings.HasPrefix(name, "app")})
		w.Write(config, w.Read(config)+h.Near.SSHConfig(name))
		hosts = append(hosts, h)
	}
	w.Network(hosts...)
	return hosts
}

// rolloutAnswer is how a host behind the balancer begins its answer.
var rolloutAnswer = regexp.MustCompile(`^(web|app)\d `)

type rolloutCounts struct{ requests, errors int }

func (c rolloutCounts) String() string {
	return fmt.Sprintf("%d requests, %d errors", c.requests, c.errors)
}

// ask makes one request of the balancer, on a new connection, which net/http never retries.
func (c *rolloutCounts) ask(lb *harness.Host) {
	client := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return lb.Dial(80) },
	}}
	c.requests++
	response, err := client.Get("http://lb/")
	if err != nil {
		c.errors++
		return
	}
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); err != nil || response.StatusCode != http.StatusOK || !rolloutAnswer.Match(body) {
		c.errors++
	}
}

// rolloutAsk keeps a client asking for as long as during takes.
func rolloutAsk(lb *harness.Host, during func()) (counts rolloutCounts) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			case <-time.After(2 * time.Millisecond):
				counts.ask(lb)
			}
		}
	}()
	defer func() {
		close(stop)
		<-stopped
	}()
	during()
	return
}

package resolver

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
	"github.com/sinter/sinter/pkg/stream"
)

// lookup works out, in the background, how to reach some hosts.
type lookup struct {
	hosts   []string
	answers []chan connection
}

type connection struct {
	settings *stream.SSH
	err      error
}

func startLookup(ctx context.Context, client *sshconfig.Client, hosts []string, request func(host string) sshconfig.Request) *lookup {
	l := &lookup{hosts: hosts, answers: make([]chan connection, len(hosts))}
	for i := range hosts {
		l.answers[i] = make(chan connection, 1)
	}
	var taken atomic.Int64
	for range min(len(hosts), 2*runtime.GOMAXPROCS(0), 32) {
		go func() {
			for i := int(taken.Add(1)) - 1; i < len(hosts); i = int(taken.Add(1)) - 1 {
				settings, err := client.Resolve(ctx, request(hosts[i]))
				l.answers[i] <- connection{settings, err}
			}
		}()
	}
	return l
}

// wait returns the settings by host. It takes them in name order, so the same
// files always give the same error.
func (l *lookup) wait(progress Emit) (map[string]*stream.SSH, error) {
	total := len(l.hosts)
	connections := make(map[string]*stream.SSH, total)
	report := func(state stream.ProgressState) {
		// If the output is closed, the records that matter will say so.
		_ = progress(stream.Progress{Stage: "resolve", State: state, Done: len(connections), Total: &total})
	}
	report(stream.ProgressStart)
	for i, host := range l.hosts {
		if i > 0 {
			report(stream.ProgressItem)
		}
		answer := <-l.answers[i]
		if answer.err != nil {
			report(stream.ProgressFailed)
			return nil, answer.err
		}
		connections[host] = answer.settings
	}
	if err := distinct(l.hosts, connections); err != nil {
		report(stream.ProgressFailed)
		return nil, err
	}
	report(stream.ProgressDone)
	return connections, nil
}

// distinct refuses two names for one machine.
func distinct(hosts []string, connections map[string]*stream.SSH) error {
	owners := make(map[string]string, len(hosts))
	for _, host := range hosts {
		key := route(connections[host])
		if first, taken := owners[key]; taken {
			return fmt.Errorf("the hosts %s and %s both resolve to %s: correct the inventory, or select only one", first, host, endpoint(connections[host]))
		}
		owners[key] = host
	}
	return nil
}

// route includes the way there: one private address behind two jump hosts is two machines.
func route(s *stream.SSH) string {
	if s == nil {
		return ""
	}
	return endpoint(s) + "\n" + s.ProxyCommand + "\n" + route(s.Jump)
}

// endpoint spells an address one way. It asks no DNS.
func endpoint(s *stream.SSH) string {
	address := strings.TrimSuffix(strings.ToLower(s.Address), ".")
	if ip, err := netip.ParseAddr(address); err == nil {
		address = ip.Unmap().String()
	}
	return net.JoinHostPort(address, strconv.Itoa(s.Port))
}

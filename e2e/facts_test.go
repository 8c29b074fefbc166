package e2e

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// factsNetwork gives a namespace of its own two links, and default routes over the second.
const factsNetwork = `
	mount -t sysfs sysfs /sys
	ip link add a0 address 02:00:00:00:00:0a type veth peer name b0 address 02:00:00:00:00:0b
	for link in a0 b0; do ip link set $link addrgenmode none; ip link set $link up; done
	ip link set lo up
	ip address add 192.0.2.1/24 dev a0
	ip address add 203.0.113.9/24 dev b0
	ip address add 198.51.100.7/25 dev b0
	ip address add 2001:db8::7/64 dev b0 nodad
	ip route add default via 198.51.100.1
	ip -6 route add default via 2001:db8::1
`

func TestNetworkFactsAreTheSameWithAndWithoutIproute2(t *testing.T) {
	t.Parallel()
	harness.NeedRoot(t)
	harness.Need(t, "ip", "unshare", "jq")
	const want = `["198.51.100.7","2001:db8::7",{"ipv4":["192.0.2.1"],"ipv6":[],"mac":"02:00:00:00:00:0a"},["198.51.100.7","203.0.113.9"],["2001:db8::7"],["127.0.0.1"]]`
	w := harness.New(t)
	w.Write("pick.jq", ".hosts[0].facts | [.ipv4, .ipv6, (.interfaces | .a0, (.b0.ipv4 | sort), .b0.ipv6, .lo.ipv4)]")
	// With only files to ask, the lookup of the host's own name stays off the network.
	w.Write("nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n")
	const gather = "sinter facts --format json | jq -c -f pick.jq\n"
	script := factsNetwork + "mount --bind nsswitch.conf /etc/nsswitch.conf\n" + gather + `mount --bind /dev/null "$(command -v ip)"` + "\n" + gather
	got := w.Run(w.Command("unshare", "--net", "--mount", "sh", "-ec", script)).Want(0).Stdout
	if got != strings.Repeat(want+"\n", 2) {
		t.Errorf("got\n%swant twice\n%s", got, want)
	}
}

func TestNamingFactsCostsNoRoundTrip(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	trips := func(content string) int {
		w.Write("r.yaml", "version: 1\nresources:\n  - {id: a, type: file, with: {path: /tmp/a, content: '"+content+"'}}\n")
		return h.Near.RoundTrips(func() { w.Sinter("plan", "r.yaml", "--host", "lab1").Want(0) })
	}
	if plain, named := trips("{{ facts.hostname }}"), trips("{{ facts.cpus }} {{ facts.interfaces.lo.mac }}"); named > plain {
		t.Errorf("%d round trips, against %d without the facts", named, plain)
	}
}

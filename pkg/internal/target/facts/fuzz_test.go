package facts

import (
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

func FuzzAnyReleaseFileGivesFacts(f *testing.F) {
	f.Add("ID=debian\nVERSION_ID=\"12.1\"\nID_LIKE='a b'\nNAME=\"a \\\" b\"\n# c\n")
	f.Fuzz(func(t *testing.T, release string) {
		if v := Classify(release, "x86_64", "h").Value(); v.HasUnknown() || !v.Has("os") {
			t.Errorf("the facts are %+v", v)
		}
	})
}

func FuzzNetworkTablesGiveInterfacesInOrder(f *testing.F) {
	f.Add("eth0 02:00:00:00:00:01\nlo\n", "20010db8000000000000000000000001 02 40 00 80 eth0\n", "2: eth0 inet 10.0.0.5/24 brd x\n",
		"Iface Destination Gateway Flags RefCnt Use Metric Mask\neth0 00000000 0100000A 0003 0 0 0 00000000\n", true)
	f.Fuzz(func(t *testing.T, links, inet6, addresses, routes string, hasIP bool) {
		var reply shell.Reply
		for label, data := range map[string]string{
			"interfaces": links, "if_inet6": inet6, "addresses": addresses, "source4": routes, "source6": routes, "local": addresses, "route": routes, "ipv6_route": routes,
		} {
			if hasIP || label != "addresses" {
				reply.Parts = append(reply.Parts, shell.Part{Label: label, Data: []byte(data)})
			}
		}
		if n := parseNetwork(reply, "x86_64"); !slices.IsSortedFunc(n.Interfaces, func(a, b Interface) int { return strings.Compare(a.Name, b.Name) }) {
			t.Errorf("the network is %+v", n)
		}
	})
}

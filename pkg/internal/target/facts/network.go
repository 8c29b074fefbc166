package facts

import (
	"encoding/binary"
	"encoding/hex"
	"iter"
	"maps"
	"math/bits"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Network describes a host's addresses.
type Network struct {
	// IPv4 and IPv6 are the source addresses of the default routes. Each is empty without one.
	IPv4, IPv6 string
	// Interfaces are in name order.
	Interfaces []Interface
}

// Interface is one network interface. Its MAC is empty if it has none.
type Interface struct {
	Name, MAC  string
	IPv4, IPv6 []string
}

// interfaces holds them by name, while their addresses are collected.
type interfaces map[string]*Interface

func parseNetwork(reply shell.Reply, arch string) Network {
	all := interfaces{}
	for row := range rows(reply.Text("interfaces"), 1) {
		all[row[0]] = &Interface{Name: row[0], MAC: strings.Join(row[1:], "")}
	}
	global := all.addIPv6(reply.Text("if_inet6"))

	var n Network
	if _, hasIP := reply.Part("addresses"); hasIP {
		// A row is "2: eth0 inet 10.0.0.5/24 brd …".
		for row := range rows(reply.Text("addresses"), 4) {
			if link := all[row[1]]; link != nil {
				address, _, _ := strings.Cut(row[3], "/")
				link.IPv4 = append(link.IPv4, address)
			}
		}
		n.IPv4, n.IPv6 = sourceOf(reply.Text("source4")), sourceOf(reply.Text("source6"))
	} else {
		n.IPv4 = all.addIPv4(reply.Text("local"), parseRoutes(reply.Text("route"), arch))
		n.IPv6 = global[defaultLink6(reply.Text("ipv6_route"))]
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		n.Interfaces = append(n.Interfaces, *all[name])
	}
	return n
}

// rows yields the fields of each line that has enough of them.
func rows(table string, least int) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(table) {
			if row := strings.Fields(line); len(row) >= least && !yield(row) {
				return
			}
		}
	}
}

// sourceOf reads the answer of `ip route get`.
func sourceOf(route string) string {
	words := strings.Fields(route)
	if i := slices.Index(words, "src"); i >= 0 && i+1 < len(words) {
		// Without an address that the route can use, the kernel falls back to one that nobody else can reach.
		if address, err := netip.ParseAddr(words[i+1]); err == nil && (address.Is4() || address.IsGlobalUnicast()) {
			return address.String()
		}
	}
	return ""
}

// addIPv6 reads /proc/net/if_inet6, and returns a global address of each interface that has one.
func (all interfaces) addIPv6(table string) (global map[string]string) {
	global = map[string]string{}
	// Older kernels list addresses in the order of a hash, which changes with each boot.
	for _, row := range slices.SortedFunc(rows(table, 6), slices.Compare) {
		raw, _ := hex.DecodeString(row[0])
		address, ok := netip.AddrFromSlice(raw)
		link := all[row[5]]
		if !ok || link == nil {
			continue
		}
		link.IPv6 = append(link.IPv6, address.String())
		if address.IsGlobalUnicast() && global[link.Name] == "" {
			global[link.Name] = address.String()
		}
	}
	return global
}

// defaultLink6 returns the interface of the best default route in /proc/net/ipv6_route.
func defaultLink6(table string) (link string) {
	var best string
	for row := range rows(table, 10) {
		// Routes that reject packets lead to lo. Metrics are hexadecimal, and all as long.
		if length, metric := row[1], row[5]; length == "00" && row[9] != "lo" && (link == "" || metric < best) {
			link, best = row[9], metric
		}
	}
	return link
}

// route is a row of /proc/net/route.
type route struct {
	link    string
	to      netip.Prefix
	gateway netip.Addr
	metric  int
}

func parseRoutes(table, arch string) []route {
	// The kernel prints an address as a number in the machine's own byte order.
	var order binary.AppendByteOrder = binary.LittleEndian
	if arch == "s390x" || arch == "ppc64" {
		order = binary.BigEndian
	}
	address := func(number uint64) netip.Addr {
		return netip.AddrFrom4([4]byte(order.AppendUint32(nil, uint32(number))))
	}
	var routes []route
	for row := range rows(table, 8) {
		to, err := strconv.ParseUint(row[1], 16, 32)
		if err != nil {
			continue // the heading
		}
		gateway, _ := strconv.ParseUint(row[2], 16, 32)
		mask, _ := strconv.ParseUint(row[7], 16, 32)
		metric, _ := strconv.Atoi(row[6])
		routes = append(routes, route{row[0], netip.PrefixFrom(address(to), bits.OnesCount64(mask)), address(gateway), metric})
	}
	return routes
}

// addIPv4 gives each local address to the interface whose own network holds it, since
// /proc does not say where it is. It returns the source address of the default route.
func (all interfaces) addIPv4(local string, routes []route) (source string) {
	var outward route
	for _, r := range routes {
		if r.to.Bits() == 0 && all[r.link] != nil && (outward.link == "" || r.metric < outward.metric) {
			outward = r
		}
	}
	networks := slices.DeleteFunc(routes, func(r route) bool { return r.to.Bits() == 0 || !r.gateway.IsUnspecified() })
	networks = append(networks, route{link: "lo", to: netip.MustParsePrefix("127.0.0.0/8")})
	slices.SortStableFunc(networks, func(a, b route) int { return b.to.Bits() - a.to.Bits() })

	var strays []string
	seen := map[netip.Addr]bool{}
	for row := range rows(local, 2) {
		address, err := netip.ParseAddr(row[1])
		if err != nil || seen[address] {
			continue
		}
		seen[address] = true
		i := slices.IndexFunc(networks, func(r route) bool { return r.to.Contains(address) && all[r.link] != nil })
		if i < 0 {
			strays = append(strays, address.String())
			continue
		}
		link := all[networks[i].link]
		link.IPv4 = append(link.IPv4, address.String())
		if source == "" && link.Name == outward.link && networks[i].to.Contains(outward.gateway) {
			source = address.String()
		}
	}
	link := all[outward.link]
	if source != "" || link == nil {
		return source
	}
	// Some clouds give a host one /32 address, which is in no network.
	if len(link.IPv4) == 0 && len(strays) == 1 {
		link.IPv4 = strays
	}
	if len(link.IPv4) > 0 {
		return link.IPv4[0]
	}
	return ""
}

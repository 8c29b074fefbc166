package facts

import (
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// learn returns the named facts of a Debian host called web1, from pairs of a section's label and its text.
func learn(t *testing.T, name string, sections ...string) string {
	t.Helper()
	var reply shell.Reply
	for pair := range slices.Chunk(sections, 2) {
		reply.Parts = append(reply.Parts, shell.Part{Label: pair[0], Data: []byte(pair[1])})
	}
	f := Classify("ID=debian\nVERSION_ID=12", "x86_64", "web1")
	if err := f.Learn([]string{name}, reply); err != nil {
		return err.Error()
	}
	v, _ := f.Value().Get(name)
	return string(v.JSON())
}

func TestOnlyWhatIsNamedIsAsked(t *testing.T) {
	if _, needed := Request([]string{"os", "hostname", "package_manager"}); needed {
		t.Error("the greeting answers these")
	}
	if request, _ := Request([]string{"ipv6", "cpus", "ipv4"}); !slices.Equal(request.Args, []string{"cpus", "network"}) {
		t.Error(request.Args)
	}
}

func TestSimpleFacts(t *testing.T) {
	for _, c := range [][4]string{
		{"fqdn", "names", "127.0.1.1 web1 web1.example.net", `"web1.example.net"`},
		{"fqdn", "names", "::1 localhost localhost.localdomain web1", `"web1"`},
		{"fqdn", "names", "", `"web1"`},
		{"release", "release", "12.11", `"12.11"`},
		{"memory_mb", "memory", "MemTotal:        2014256 kB", "1967"},
		{"memory_mb", "memory", "", "cannot gather"},
		{"cpus", "cpus", "", "cannot gather"},
		{"selinux", "selinux", "", `"disabled"`},
		{"selinux", "selinux", "0", `"permissive"`},
		{"selinux", "selinux", "1", `"enforcing"`},
		{"virtualization", "virtualization", "", `"unknown"`},
	} {
		if got := learn(t, c[0], c[1], c[2]); !strings.HasPrefix(got, c[3]) {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestASingleAddressOutsideAnyNetworkBelongsToTheDefaultRoute(t *testing.T) {
	got := learn(t, "ipv4", "interfaces", "lo\neth0", "local", "|-- 127.0.0.1\n|-- 192.0.2.7",
		"route", "eth0 00000000 01011FAC 0003 0 0 100 00000000\neth0 01011FAC 00000000 0005 0 0 100 FFFFFFFF")
	if got != `"192.0.2.7"` {
		t.Error(got)
	}
}

func TestALinkLocalAddressIsNoSource(t *testing.T) {
	if got := learn(t, "ipv6", "interfaces", "eth0", "addresses", "", "source6", "2000:: from :: via fe80::1 dev eth0 src fe80::5 metric 1024"); got != "null" {
		t.Error(got)
	}
}

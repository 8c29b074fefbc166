package packages

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

func replyOf(status int, sections ...string) shell.Reply {
	r := shell.Reply{Status: status}
	for pair := range slices.Chunk(sections, 2) {
		r.Parts = append(r.Parts, shell.Part{Label: pair[0], Data: []byte(pair[1])})
	}
	return r
}

// lockedHost fails every program with a code and no message, until its lock is given up.
type lockedHost struct {
	code  int
	locks string
	until time.Time
}

func (h lockedHost) Run(change.Command) (change.Output, error) {
	if time.Now().Before(h.until) {
		return change.Output{Code: h.code, Stderr: change.Stream{Text: "4242"}}, nil
	}
	return change.Output{}, nil
}

func (h lockedHost) Tool(c change.Command, _ string) (change.Output, error) { return h.Run(c) }

func (h lockedHost) Call(string, shell.Request) func() (shell.Reply, error) {
	return func() (shell.Reply, error) {
		if time.Now().Before(h.until) {
			return replyOf(0, "", "7 cron /run/crond.pid\n"+h.locks), nil
		}
		return shell.Reply{}, nil
	}
}

// The real wait is a minute, so this runs on a fake clock.
func TestALockIsWaitedForWhateverTheManagerSays(t *testing.T) {
	for m, h := range map[manager]lockedHost{
		apt{}:           {code: 100, locks: "4242 apt-get /var/lib/dpkg/lock-frontend\n"},
		dnf{}:           {code: 200},
		dnf{five: true}: {code: 1, locks: "4242 dnf5 /run/dnf/rpmtransaction.lock\n"},
	} {
		synctest.Test(t, func(t *testing.T) {
			refresh := func(h lockedHost, lockedFor time.Duration) error {
				h.until = time.Now().Add(lockedFor)
				return runner{access{manager: m}, change.Target{Runner: h}}.do(m.refresh(false))
			}
			if err := refresh(h, 30*time.Second); err != nil {
				t.Errorf("%#v, a short wait: %v", m, err)
			}
			if err := refresh(h, time.Hour); !change.IsUntouched(err) || !strings.Contains(err.Error(), "4242") {
				t.Errorf("%#v, a lock that is never given up: %v", m, err)
			}
			if err := refresh(lockedHost{code: 1}, time.Second); err == nil {
				t.Errorf("%#v waits where nobody holds a lock", m)
			}
		})
	}
}

func TestDnf5GetsCommandsThatItAccepts(t *testing.T) {
	d, app := dnf{five: true}, wanted{declared: "app", name: "app"}
	all := []wanted{app}
	commands := append(d.install(transaction{packages: []standing{{wanted: app}, {wanted: app, upgrade: "2-1"}}}, ""),
		d.query(all), d.remove(all, false), d.markManual(all), d.hold(all, true), d.hold(all, false))
	var verbs []string
	for _, argv := range commands {
		if slices.Contains(argv, "--") {
			t.Errorf("dnf 5 rejects the -- in %q", argv)
		}
		verbs = append(verbs, strings.Join(slices.DeleteFunc(argv[1:], func(word string) bool { return word[0] == '-' }), " "))
	}
	want := []string{"install app", "upgrade app", "repoquery app", "remove app", "mark user app", "versionlock add app", "versionlock delete app"}
	if !slices.Equal(verbs, want) {
		t.Errorf("the commands are %q", verbs)
	}
}

func TestTheAnswersOfBothDnfsAreRead(t *testing.T) {
	for _, c := range []struct{ offers, reasons, label, locks string }{
		{
			"app\tnoarch\t2:1.0-1\n\napp\tsrc\t2:1.0-1\n\n", "app\tnoarch\tuser\n\nlib\tx86_64\tdependency\n\ndoc\tnoarch\tweak-dependency\n",
			"locks4", "\n# Added lock on Monday\nmy-app-2:1.0-1.el9.*\r\n!lib-0:3-1.*\n",
		},
		{
			"Updating and loading repositories:\nRepositories loaded.\napp\tnoarch\t2:1.0-1\n", "app\tnoarch\tUser\nlib\tx86_64\tDependency\ndoc\tnoarch\tWeak Dependency\n",
			"locks5", "version = \"1.0\"\n[[packages]]\nname = \"my-app\"\n[[packages.conditions]]\nkey = \"evr\"\ncomparator = \"=\"\nvalue = \"2:1.0-1.el9\"\n" +
				"[[packages]]\nname = \"lib\"\n[[packages.conditions]]\nkey = \"evr\"\ncomparator = \"!=\"\nvalue = \"3-1\"\n",
		},
	} {
		if got := (dnf{}).parseOffers(c.offers); !slices.Equal(got, []Package{{Name: "app", Arch: "noarch", Version: "2:1.0-1"}}) {
			t.Errorf("%q offers %v", c.offers, got)
		}
		if got := parseReasons(c.reasons); !slices.Equal(got, []Package{{Name: "lib", Arch: "x86_64"}, {Name: "doc", Arch: "noarch"}}) {
			t.Errorf("%q gives the dependencies %v", c.reasons, got)
		}
		db, err := parseDatabase(replyOf(0, "manager", "dnf", c.label, c.locks, "answer", "my-app\tnoarch\t2:1.0-1.el9\tinstall ok installed\nlib\tx86_64\t2-1\tinstall ok installed\n"))
		if err != nil || !db.records["my-app"][0].Held || db.records["lib"][0].Held || db.dnf5 != (c.label == "locks5") {
			t.Errorf("%q gives %+v, %v", c.locks, db, err)
		}
	}
}

func TestAnRPMDatabaseThatCannotBeOpenedIsNotAnEmptyOne(t *testing.T) {
	if _, err := parseDatabase(replyOf(0, "manager", "dnf", "answer", "", "complaints", "Fehler: kaputt")); err == nil || !strings.Contains(err.Error(), "kaputt") {
		t.Errorf("a complaint and no package gives %v", err)
	}
	if _, err := parseDatabase(replyOf(0, "manager", "dnf", "answer", "", "complaints", "")); err != nil {
		t.Errorf("an empty database gives %v", err)
	}
}

func TestAFileThatIsNoWholePackageIsRefused(t *testing.T) {
	lead := rpmMagic + strings.Repeat("\x00", 92)
	for _, text := range []string{
		"", "<html>", debMagic, debMagic + strings.Repeat("x", 60), debMagic + "control.tar.xz  " + strings.Repeat(" ", 32) + "4         `\nabcd",
		rpmMagic, lead + "\x8e\xad\xe8\x01\x00\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff", lead + "\x8e\xad\xe8\x01\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00",
	} {
		if f, err := readPackageFile(change.Bytes([]byte(text))); err == nil {
			t.Errorf("%q is read as %+v", text, f)
		}
	}
}

package packages

import (
	"slices"
	"testing"
)

func TestANameCannotBeAnOptionOrAPattern(t *testing.T) {
	for text, valid := range map[string]bool{
		"g++": true, "libc6:i386": true, "python3.11": true, "perl(JSON::PP)": true,
		"": false, "-y": false, "hel*": false, "?essential": false, "~i": false, "@core": false, "a b": false, "hello=2": false, "./x.deb": false,
	} {
		if err := new(name).ParseField(text); (err == nil) != valid {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestAnRPMVersionMayOmitEpochAndRelease(t *testing.T) {
	for _, c := range []struct {
		have, want string
		is         bool
	}{
		{"2:1.10-3.el9", "1.10", true}, {"2:1.10-3.el9", "1.10-3.el9", true}, {"2:1.10-3.el9", "2:1.10-3.el9", true},
		{"1.10-3", "0:1.10", true}, {"1.10-3", "1.1", false}, {"1.10-3", "1.10-4", false}, {"2:1.10-3", "1:1.10-3", false},
	} {
		if got := (dnf{}).isVersion(c.have, c.want); got != c.is {
			t.Errorf("isVersion(%s, %s) = %v", c.have, c.want, got)
		}
	}
}

func TestAnUpgradeIsToldFromAnInstall(t *testing.T) {
	before := installed{records: map[string][]Package{
		"lib": {{Version: "1", Status: Installed}}, "same": {{Version: "1", Status: Installed}}, "again": {{Version: "1", Status: configFiles}},
	}}
	after := installed{records: map[string][]Package{
		"lib": {{Version: "2", Status: Installed}}, "same": {{Version: "1", Status: Installed}}, "again": {{Version: "2", Status: Installed}},
		"new": {{Version: "1", Status: Installed}},
	}}
	if got := after.atOtherVersions(before); !slices.Equal(got, []string{"lib"}) {
		t.Errorf("got %q", got)
	}
}

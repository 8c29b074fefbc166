package sshconfig

import (
	"strings"
	"testing"
)

func FuzzAnAnswerOfSSHHasAnAddressOrIsAnError(f *testing.F) {
	f.Add("hostname a\nport 22\nuser u\nidentityfile ~/.ssh/%h-%r${HOME}\nuserknownhostsfile /a b /c\nproxycommand nc %h %p %%\n", "u@[::1]:2222")
	f.Fuzz(func(t *testing.T, output, jump string) {
		if a, err := parse(output, "alias"); err == nil && (a.Address == "" || a.Port == 0) {
			t.Errorf("the answer is %+v", a)
		}
		if hop, err := parseHop(jump); err == nil && strings.HasPrefix(hop.Host, "-") {
			t.Errorf("ssh would take %q for an option", hop.Host)
		}
	})
}

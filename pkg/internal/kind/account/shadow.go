package account

import (
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed shadow.sh
var shadowScript string

// passwords asks for a local user's field in /etc/shadow, which must reach no output.
var passwords = &host.Probe[string]{
	Script: shadowScript,
	Request: func(_ *host.State, names []string) shell.Request {
		return shell.Request{Function: "passwords", Args: names}
	},
	Parse: func(h *host.State, r shell.Reply, names []string, answer func(string, string, error)) {
		var err error
		if r.Status != 0 || !h.Self.Sudo {
			err = host.Public(errors.New("cannot read /etc/shadow: like locked, password_hash needs --sudo"))
		}
		for _, name := range names {
			answer(name, "", err)
		}
		// The first line for a name counts, as it does for the C library.
		for _, line := range slices.Backward(strings.Split(r.Text(""), "\n")) {
			if name, hash, ok := strings.Cut(line, ":"); ok && err == nil {
				answer(name, hash, nil)
			}
		}
	},
}

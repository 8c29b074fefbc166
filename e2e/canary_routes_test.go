package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// The secret belongs to the bundle's last recipe, and has more than one line.
const (
	canaryHolder = `version: 1
vars: {hush: {value: CANARY, sensitive: true}}
resources:
  - {id: key, type: file, with: {path: /etc/c-key, content: {secret: lines.age}}}
  - {id: part, type: file_merge, with: {path: /srv/shared, create: true, merge: key_value, key: token, value: "{{ vars.hush }}"}}
  - id: unit
    type: file
    with:
      path: /etc/systemd/system/talks.service
      content: "[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=/bin/sh -c 'printf %%0290d 0; tail -n 2 /etc/c-key; exit 1'\n"
`
	canaryPrints = `{program: /bin/sh, args: [-c, 'cat /etc/c-key /srv/shared; grep -h : /etc/c-key >&2; exit 1']}`
)

func TestCanaryIsMaskedInWhatOtherResourcesPrint(t *testing.T) {
	t.Parallel()
	w := canaryWorkspace(t)
	h := w.Host()
	w.Write("lines", "-----BEGIN-----\r\nkey: "+canary+"-2\r\n-----END-----\r\n")
	w.Write("holder.yaml", strings.ReplaceAll(canaryHolder, "CANARY", canary))
	w.Sh("sinter secrets encrypt lines && sinter apply holder.yaml --host lab1 --sudo").Want(0)
	h.Run("ln -s . /srv/here; cp /etc/c-key /srv/copy")
	for _, route := range []struct {
		name, resources string
		code            int
	}{
		{"a command", "- {id: a, type: command, with: " + canaryPrints + "}", 5},
		{"a timeout", "- {id: a, type: command, with: {program: /bin/sh, args: [-c, 'cat /etc/c-key; sleep 9'], timeout_seconds: 1}}", 6},
		{"a validator", "- {id: a, type: file, with: {path: /srv/a, content: x, validate: " + canaryPrints + "}}", 5},
		{"a check", "- {id: a, type: file, with: {path: /srv/b}, notify: [h]}\nhandlers: [{id: h, service: rsyslog, action: restart, check: " + canaryPrints + "}]", 5},
		{"a unit's log", "- {id: a, type: service, with: {name: talks, state: running}}", 5},
		{"a diff's context", "- {id: a, type: file_merge, with: {path: /srv/here/shared, merge: line, line: public}}", 0},
		{"a diff of a copy", "- {id: a, type: file, with: {path: /srv/copy, content: public}}", 0},
		{"a register", "- {id: a, type: command, with: {program: /bin/cat, args: [/etc/c-key], register: key}}\n" +
			"- {id: b, type: file, depends_on: [a], with: {path: /srv/c, content: '{{ registers.key.stdout }}'}}", 0},
	} {
		w.Write("printer.yaml", "version: 1\nresources:\n"+route.resources)
		w.Write("bundle.yaml", "version: 1\nrecipes: [printer.yaml, holder.yaml]")
		r := w.Sh(fmt.Sprintf(`sinter audit bundle.yaml --host lab1 --sudo --diff
			sinter plan bundle.yaml --host lab1 --sudo --verbose --out plan >/dev/null
			rm -f journal; sinter-apply --journal journal <plan >done; code=$?
			cat plan journal done
			for format in text json html markdown; do sinter-render --verbose --format $format <done; done
			[ $code = %d ]`, route.code)).Want(0).Says("redacted")
		canaryIsNotIn(t, route.name, r.Stdout+r.Stderr)
		if strings.Contains(r.Stdout, "key: "+canary[:4]) {
			t.Errorf("%s shows the start of the secret", route.name)
		}
	}
}

func TestCanaryIsMaskedOverMCP(t *testing.T) {
	t.Parallel()
	harness.Need(t, "node", "npm")
	w := harness.New(t)
	h := w.Host()
	h.Run("ln -s /srv/" + canary + " /srv/link; mkdir /srv/dir; touch /srv/dir/" + canary)
	w.Write("targets.toml", mcpTarget("web", h.Near.Port, "lab", h.Key, h.KnownHosts, true))
	arguments := map[string]string{"target": "web", "manifest": `version: 1
vars: {hush: {value: ` + canary + `, sensitive: true}}
resources:
  - {id: link, type: link, with: {path: /srv/link, target: elsewhere}}
  - {id: dir, type: directory, with: {path: /srv/dir, purge: true}}
`}
	r := mcpClient(t, w, []mcpCall{{"sinter_plan_host", arguments}, {"sinter_audit_host", arguments}}).Says("/srv/dir/[redacted]")
	canaryIsNotIn(t, "MCP", r.Stdout+r.Stderr)
}

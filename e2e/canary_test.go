package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

const canary = "canary7Qx2Lm9Vt4Rb8Zk3"

// canaryForms lists the ways in which a text could show: as it is, in hex,
// hashed with and without a newline, and in base64 at each alignment.
func canaryForms(text string) []string {
	forms := []string{text, hex.EncodeToString([]byte(text))}
	for _, whole := range []string{text, text + "\n"} {
		sum := sha256.Sum256([]byte(whole))
		forms = append(forms, hex.EncodeToString(sum[:6]), base64.StdEncoding.EncodeToString(sum[:12]))
	}
	for skip := range 3 {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(text[skip:skip+18])))
	}
	return forms
}

func canaryIsNotIn(t *testing.T, where, text string) {
	t.Helper()
	for line := range strings.Lines(text) {
		for _, form := range canaryForms(canary) {
			if strings.Contains(line, form) {
				t.Errorf("%s shows %s: %.600s", where, form, line)
				return
			}
		}
	}
}

// canaryWorkspace holds the canary in token.age and, as part of a password hash, in hash.age.
func canaryWorkspace(t *testing.T) *harness.Workspace {
	harness.Need(t, "age-keygen")
	w := harness.New(t)
	w.Env = append(w.Env, "SINTER_IDENTITY="+w.Path("key"), "SINTER_PROGRESS=plain")
	w.Write("token", canary+"\n")
	w.Write("hash", "$6$salt$"+strings.Repeat("x", 86-len(canary))+canary+"\n")
	w.Sh("age-keygen -o key && age-keygen -y key >recipients.txt && sinter secrets encrypt token && sinter secrets encrypt hash").Want(0)
	w.Write("plain.tmpl", "{{ vars.sealed }}\n")
	w.Write("jinja.tmpl", "{% for n in [1] %}{{ vars.sealed }}{% endfor %}\n")
	return w
}

const canarySecrets = `version: 1
vars:
  sealed: {secret: token.age}
resources:
  - {id: file, type: file, with: {path: /etc/c-file, content: {secret: token.age}, validate: {program: /bin/cat}}}
  - {id: inline, type: file, with: {path: /etc/c-inline, content: "{{ vars.sealed }}"}}
  - {id: plain, type: template, with: {path: /etc/c-plain, source: plain.tmpl}}
  - {id: jinja, type: template, with: {path: /etc/c-jinja, source: jinja.tmpl, engine: jinja}}
  - {id: alice, type: user, with: {name: alice, password_hash: {secret: hash.age}}}
`

const canarySensitive = `version: 1
include: [secrets.yaml]
backup: {paths: [/etc/c-file]}
vars:
  hush: {value: CANARY, sensitive: true}
  many: {value: [CANARY, other], sensitive: true}
resources:
  - {id: literal, type: file, sensitive: true, with: {path: /etc/c-literal, content: CANARY}}
  - {id: linked, type: link, sensitive: true, with: {path: /etc/link, target: CANARY}}
  - {id: looped, type: command, loop: "{{ vars.many }}", with: {program: /bin/echo, args: ["{{ item }}"]}}
  - {id: listed, type: command, sensitive: true, loop: [CANARY], with: {program: /bin/echo, args: ["{{ item }}"]}}
  - {id: said, type: command, with: {program: /bin/echo, args: ["{{ vars.hush }}"], env: {HUSH: "{{ vars.hush }}"}, register: said}}
  - {id: heard, type: file, depends_on: [said], with: {path: /etc/c-heard, content: "{{ registers.said.stdout }}"}}
  - {id: tested, type: directory, sensitive: true, when: 'vars.hush == "CANARY"', with: {path: /etc/tested}}
`

func TestCanaryShowsInNoOutputOrLog(t *testing.T) {
	t.Parallel()
	w := canaryWorkspace(t)
	h := w.Host()
	write := func(name, text string) { w.Write(name, strings.ReplaceAll(text, "CANARY", canary)) }
	write("secrets.yaml", canarySecrets)
	write("site.yaml", canarySensitive)
	run := func(code int, command string, args ...any) {
		t.Helper()
		command = fmt.Sprintf(command, args...)
		r := w.Sh(command).Want(code)
		canaryIsNotIn(t, command, r.Stdout+r.Stderr)
	}
	// render shows a stage's stream, and then every report of it.
	render := func(code int, stage, recipe string) {
		t.Helper()
		run(code, "sinter-resolve %s --host lab1 --sudo >asked; cat asked; %s <asked >done; code=$?; cat done; exit $code", recipe, stage)
		for _, format := range []string{"text", "json", "html"} {
			run(code, "sinter-render --verbose --format %s <done", format)
		}
	}

	run(0, "sinter validate site.yaml --verbose && sinter validate site.yaml --format json")
	run(0, "sinter secrets list --recipe site.yaml . token && sinter secrets list --recipe site.yaml --format json . token")
	render(0, "sinter-observe", "site.yaml")
	run(0, "sinter plan site.yaml --host lab1 --sudo --verbose --out plan && cat plan")
	run(0, "sinter apply --plan plan --verbose --journal journal && cat journal")
	if missing := h.Run("for f in file inline plain jinja literal heard; do grep -q " + canary[:10] + " /etc/c-$f || echo $f; done"); missing != "" {
		t.Fatalf("the canary did not reach %s", missing)
	}
	// Commands and accounts are not undone, which makes it exit 5.
	run(5, "sinter revert --journal journal --verbose")
	render(0, "sinter-apply", "site.yaml")

	// Now the canary is on the old side of each diff too.
	h.Run("for f in /etc/c-*; do echo edited >>$f; done; usermod -p '*' alice; ln -sfn elsewhere /etc/link")
	render(7, "sinter-observe --mode audit", "site.yaml")
	render(0, "sinter-observe", "site.yaml")
	run(7, "sinter audit site.yaml --host lab1 --sudo --verbose")

	const vars = "version: 1\nvars: {hush: {value: CANARY, sensitive: true}, sealed: {secret: token.age}}\nresources:\n  - "
	write("broken.tmpl", "{{ vars.sealed.nothing(vars.sealed) }}")
	for _, failing := range []string{
		`{id: a, type: command, with: {program: /bin/sh, args: [-c, 'echo $0; echo $0 >&2; exit 1', "{{ vars.hush }}"]}}`,
		`{id: a, type: command, with: {program: "/{{ vars.hush }}"}}`,
		`{id: a, type: command, with: {program: /bin/true, cwd: "/{{ vars.hush }}"}}`,
		`{id: a, type: file, with: {path: /etc/a, content: {secret: token.age}, validate: {program: /bin/sh}}}`,
		`{id: a, type: user, with: {name: bob, password_hash: {secret: token.age}}}`,
		`{id: a, type: template, with: {path: /etc/a, source: broken.tmpl, engine: jinja}}`,
	} {
		write("failing.yaml", vars+failing)
		render(5, "sinter-apply", "failing.yaml")
	}
	for _, invalid := range []string{
		vars + `{id: a, type: file, with: {path: "/{{ vars.hush }}"}}`,
		vars + `{id: a, type: file, with: {path: /a, mode: "{{ vars.hush }}"}}`,
		vars + `{id: a, type: file, sensitive: true, with: {path: /a, mode: CANARY}}`,
		vars + `{id: a, type: file, sensitive: true, with: {path: /a, content: "{{ CANARY"}}`,
		vars + `{id: a, type: file, sensitive: true, with: {path: /a, content: CANARY, typo: 1}}`,
		vars + `{id: a, type: command, with: {program: /bin/echo, args: ["{{ vars.sealed }}"]}}`,
		vars + `{id: a, type: command, with: {program: /bin/echo, env: {A: "{{ vars.sealed }}"}}}`,
		"version: 1\nvars: {hush: {value: CANARY, sensitve: true}}",
		"version: 1\nvars: {hush: {value: *CANARY, sensitive: true}}",
		"version: 1\nvars: {hush: {value: \"CANARY, sensitive: true}}",
		"version: 1\nvars: {sealed: {secret: token}}",
	} {
		write("invalid.yaml", invalid)
		run(2, "sinter-resolve --validate invalid.yaml; sinter validate invalid.yaml")
	}

	logs := h.Run("journalctl --sync; journalctl --all -o export; cat /var/log/auth.log /var/log/syslog")
	if !strings.Contains(logs, "COMMAND=") {
		t.Error("sudo logged nothing, so the logs prove nothing")
	}
	canaryIsNotIn(t, "the target's log", logs)
}

func TestCanaryIsInNoArgumentsOrEnvironment(t *testing.T) {
	t.Parallel()
	harness.Need(t, "strace")
	w := canaryWorkspace(t)
	h := w.Host()
	w.Write("secrets.yaml", canarySecrets)
	const strace = "strace -f -v -s 1000000 -e trace=execve,execveat"
	h.Run(`apt-get -qq install strace >/dev/null; mkdir -p /etc/systemd/system/ssh.service.d
		printf '[Service]\nType=simple\nExecStart=\nExecStart=` + strace + ` -o /run/trace /usr/sbin/sshd -D\n' >/etc/systemd/system/ssh.service.d/trace.conf
		systemctl daemon-reload; systemctl restart ssh
		for try in $(seq 300); do grep -q ':0016 0*:0000 0A' /proc/net/tcp && break; sleep 0.1; done`)

	// On the controller, whatever is written anywhere but to the encrypted link counts too.
	w.Sh(strace + ",write,pwrite64,writev -o trace sinter apply secrets.yaml --host lab1 --sudo").Want(0)
	for where, trace := range map[string]string{"sinter-apply": w.Read("trace"), "useradd": h.Run("cat /run/trace")} {
		if !strings.Contains(trace, where) {
			t.Errorf("the trace misses %s, so it proves nothing", where)
		}
		canaryIsNotIn(t, "the trace with "+where, trace)
	}
}

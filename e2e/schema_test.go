package e2e

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/sinter/sinter/e2e/harness"
)

func TestWhatTheStagesWriteMatchesTheStreamSchema(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	w.Write("hosts.yaml", "hosts: {lab1: {}}\n")
	w.Write("all.yaml", "{version: 1, recipes: [r.yaml]}\n")
	w.Write("r.yaml", `version: 1
targets: {hosts: [lab1]}
exports: [site]
vars: {token: {value: s3cret, sensitive: true}, site: a}
computed: {self: "{{ inventory.host.vars.site }}"}
backup: {paths: [/etc/hostname, /etc/absent]}
ignore_unmanaged: [/etc/apt]
resources:
  - {id: key, type: file, loop: [a], with: {path: "/etc/key-{{ item }}", content: "{{ vars.token }}"}}
  - id: limits
    type: file
    with: {path: /etc/systemd/system/cron.service.d/nice.conf, parents: true, content: "[Service]\nNice=1\n"}
    notify: [bounce]
handlers:
  - {id: bounce, service: cron, action: restart}
  - {id: idle, command: {script: "true"}}
`)
	w.Write("fails.yaml", `version: 1
resources:
  - {id: made, type: file, with: {path: /etc/made, content: x}}
  - {id: fails, type: command, with: {program: /bin/false}}
`)
	const resolve = "sinter-resolve all.yaml --inventory hosts.yaml --sudo | "
	written := w.Sh("sinter-resolve all.yaml --validate").Want(0).Stdout +
		w.Sh("sinter-resolve fails.yaml --only made").Want(0).Stdout +
		w.Sh("sinter-resolve --facts --host lab1 | sinter-observe --mode facts").Want(0).Stdout +
		w.Sh("sinter-resolve all.yaml --inventory-from 'cat hosts.yaml; echo stale >&2' --shard 1/1").Want(0).Stdout +
		w.Sh("sinter-resolve --run --host lab1 -- true | sinter-apply").Want(0).Stdout +
		w.Sh("sinter-resolve missing.yaml | cat").Want(0).Stdout +
		w.Sh(resolve+"sinter-observe").Want(0).Stdout +
		w.Sh(resolve+"sinter-observe --mode audit --unmanaged").Want(7).Stdout +
		w.Sh(resolve+"sinter-apply --journal j --batch 1").Want(0).Stdout +
		w.Read("j") +
		w.Sh("sinter-apply --revert <j").Want(0).Stdout +
		w.Sh("sinter-resolve fails.yaml --host lab1 --sudo | sinter-apply --revert-on-failure").Want(5).Stdout
	h.Run("test ! -e /etc/made")

	parse := func(text string) any {
		doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		return doc
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("stream", parse(w.Sinter("schema", "stream").Want(0).Stdout)); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("stream")
	for line := range strings.Lines(written) {
		if err := schema.Validate(parse(line)); err != nil {
			t.Errorf("%s%v", line, err)
		}
	}
	for _, rule := range schema.AllOf {
		if kind := rule.If.Properties["record"].Enum.Values[0].(string); !strings.Contains(written, `"record":"`+kind+`"`) {
			t.Errorf("no stage wrote a %s record", kind)
		}
	}
}

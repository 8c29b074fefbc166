package render

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/sinter/sinter/pkg/stream"
)

func wantDocument(t *testing.T, in string, code int, want string) {
	t.Helper()
	r := renderAs(asJSON, in)
	var got, wanted any
	if err := json.Unmarshal([]byte(r.stdout), &got); err != nil {
		t.Fatalf("%v in %q, stderr %q", err, r.stdout, r.stderr)
	}
	if err := json.Unmarshal([]byte(want), &wanted); err != nil {
		t.Fatal(err)
	}
	if r.code != code || !reflect.DeepEqual(got, wanted) {
		t.Errorf("got exit %d and\n%s\nwant exit %d and\n%s", r.code, r.stdout, code, want)
	}
}

const factsJSON = `"facts": {"hostname": "web01", "os_name": "Debian", "os_family": "debian", "os_version": "12", "arch": "x86_64"}`

func TestPlanDocumentLeavesOutWhatOnlyTheStreamCarries(t *testing.T) {
	r := result(web01, "motd", stream.NotRun, stream.ChangeChanged)
	r.Diff = &stream.Diff{Type: stream.DiffText, Added: []string{"new"}, Unified: []string{"+new"}}
	r.Changes, r.DurationMS = []stream.Difference{{Dimension: "content"}}, 12
	wantDocument(t, whole(t, target(web01), planning, facts(web01), r, outcome(web01, stream.StatusSuccess)), 0, `{
		"mode": "plan", "status": "success", `+factsJSON+`, "handlers": [], "handlers_pending": [], "manager_reloads": [],
		"resources": [{"id": "motd", "type": "file", "loop_index": null, "origin": "site.yaml:3", "sensitive": false,
			"execution": "not_run", "change": "changed", "verification": "not_performed", "disposition": "normal", "unknown": false,
			"reason": null, "notes": [], "diff": {"type": "text", "removed": [], "added": ["new"]}}]}`)
}

func TestRevertDocumentIsAnApplyDocument(t *testing.T) {
	end := stream.Outcome{Execution: web01, Status: stream.StatusSuccess, Reason: "nothing to undo"}
	wantDocument(t, whole(t, target(web01), stream.Run{Mode: stream.ModeApply, Revert: true}, facts(web01), end), 0, `{
		"mode": "apply", "status": "success", "revert": true, "reason": "nothing to undo", `+factsJSON+`,
		"resources": [], "handlers": [], "handlers_pending": [], "manager_reloads": []}`)
}

func TestFleetDocumentKeepsEachBackupWithItsExecution(t *testing.T) {
	const (
		copied   = `"run_id": "r1", "directory": "/b/r1", "entries": [{"path": "/etc/motd", "status": "backed_up", "kind": "file", "destination": "/b/r1/etc/motd"}]`
		uncopied = `"run_id": null, "directory": null, "entries": [{"path": "/etc/motd", "status": "not_run", "kind": null, "destination": null}]`
	)
	head, hosts := fleet(applying)
	wantDocument(t, whole(t, slices.Concat(head, slices.Concat(hosts...))...), 3, `{
		"mode": "apply", "exit_code": 3, "bundle": null, "inventory": "hosts.yaml",
		"resolution": [{"recipe": "site", "path": "site.yaml", "hosts": [
			{"name": "db", "selected": false, "reasons": []},
			{"name": "web01", "selected": true, "reasons": ["group:web"]},
			{"name": "web02", "selected": true, "reasons": ["group:web"]},
			{"name": "web03", "selected": true, "reasons": ["host:web03", "group:web"]}]}],
		"executions": [
			{"recipe": "site", "target": {"name": "web01", "host": "web01.test", "port": 22, "user": "ops"},
			 "exit_code": 0, "status": "success", "backup": {"status": "completed", `+copied+`},
			 "result": {"mode": "apply", "status": "success", `+factsJSON+`, "backup": {`+copied+`},
				"handlers": [], "handlers_pending": [], "manager_reloads": [],
				"resources": [{"id": "motd", "type": "file", "loop_index": null, "origin": "site.yaml:3", "sensitive": false,
					"execution": "succeeded", "change": "changed", "verification": "not_performed", "disposition": "normal",
					"unknown": false, "reason": null, "notes": [], "diff": null}]}},
			{"recipe": "site", "target": {"name": "web02", "host": "web02.test", "port": 22, "user": "ops"},
			 "exit_code": 3, "status": "error", "backup": {"status": "not_started", `+uncopied+`},
			 "error": {"kind": "connect", "message": "cannot connect: refused"}},
			{"recipe": "site", "target": {"name": "web03", "host": "web03.test", "port": 22, "user": "ops"},
			 "exit_code": null, "status": "not_run", "backup": {"status": "not_run", `+uncopied+`},
			 "reason": "site @ web02 failed"}]}`)
}

func TestLocalBundleAuditHasNullsForWhatItLacks(t *testing.T) {
	local := stream.Execution{Recipe: "site", Host: "localhost"}
	wantDocument(t, whole(t,
		stream.Invocation{Bundle: &stream.Bundle{Name: "all", Path: "all.yaml"}}, stream.Target{Execution: local},
		stream.Backup{Execution: local, Paths: []string{"/etc"}}, auditing,
		stream.Finding{Execution: local, Subject: stream.Subject{ID: "a", Type: "file"}, Status: stream.Unobservable, Reason: new("denied")},
		outcome(local, stream.StatusIndeterminate),
	), 6, `{"mode": "audit", "exit_code": 6, "bundle": {"name": "all", "path": "all.yaml"}, "inventory": null, "resolution": null,
		"executions": [{"recipe": "site", "target": {"name": "localhost", "host": null, "port": null, "user": null},
			"exit_code": 6, "status": "indeterminate", "backup": null,
			"result": {"mode": "audit", "status": "indeterminate",
				"summary": {"total": 1, "compliant": 0, "drifted": 0, "not_auditable": 0, "not_applicable": 0, "errors": 1},
				"resources": [{"id": "a", "type": "file", "loop_index": null, "origin": "", "sensitive": false,
					"status": "error", "reason": "denied", "details": []}]}}]}`)
}

func TestValidateSumsUpABundle(t *testing.T) {
	a := stream.Validated{Recipe: "a", Path: "a.yaml", Resources: 2, Handlers: 1, Targets: &stream.Targets{Groups: []string{"web"}}}
	b := stream.Validated{Recipe: "b", Path: "b.yaml", Resources: 3, Vars: 4}
	wantDocument(t, whole(t, a), 0, `{"command": "validate", "status": "ok", "resources": 2, "handlers": 1, "vars": 0}`)
	renderAs(asText, whole(t, a)).want(t, rendered{stdout: "ok: 2 resource(s), 1 handler(s), 0 var(s)\n"})
	renderAs(asHTML, whole(t, a)).want(t, rendered{code: 2, stderr: "sinter: validate has no HTML report: use --format text or json\n"})
	wantDocument(t, whole(t, stream.Invocation{Bundle: &stream.Bundle{Name: "all"}}, a, b), 0, `{
		"command": "validate", "status": "ok", "resources": 5, "handlers": 1, "vars": 4, "bundle": "all", "recipes": [
			{"recipe": "a", "path": "a.yaml", "resources": 2, "handlers": 1, "vars": 0, "targets": {"hosts": [], "groups": ["web"]}},
			{"recipe": "b", "path": "b.yaml", "resources": 3, "handlers": 0, "vars": 4, "targets": null}]}`)
}

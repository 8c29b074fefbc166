package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

type mcpCall struct {
	Name      string            `json:"name"`
	Arguments map[string]string `json:"arguments"`
}

type mcpSession struct {
	Tools []struct {
		Name                      string
		InputSchema, OutputSchema struct{ Type string }
		Annotations               struct{ ReadOnlyHint bool }
	}
	Replies []struct {
		IsError           bool
		Content           []struct{ Text string }
		StructuredContent json.RawMessage
	}
}

// mcpClient makes calls through the TypeScript SDK, configured as the manual says.
func mcpClient(t *testing.T, w *harness.Workspace, calls []mcpCall) harness.Result {
	t.Helper()
	if err := os.CopyFS(w.Path("client"), os.DirFS("testdata/mcp-client")); err != nil {
		t.Fatal(err)
	}
	// npm keeps the developer's environment, which knows the registry and the cache.
	install := exec.CommandContext(t.Context(), "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
	install.Dir = w.Path("client")
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("npm ci: %v\n%s", err, out)
	}
	_, config, _ := strings.Cut(w.Read(filepath.Join(harness.Checkout(), "docs/mcp.md")), "```json\n")
	config, _, _ = strings.Cut(config, "```")
	w.Write("config.json", strings.Replace(config, "/etc/sinter", w.Dir, 1))
	encoded, err := json.Marshal(calls)
	if err != nil {
		t.Fatal(err)
	}
	w.Write("calls.json", string(encoded))
	return w.Sh("node client/client.js config.json calls.json").Want(0)
}

func mcpTarget(name string, port int, user, key, knownHosts string, sudo bool) string {
	return fmt.Sprintf("[targets.%s]\nhost = '127.0.0.1'\nport = %d\nuser = %q\nidentity_files = [%q]\nknown_hosts = %q\nsudo = %t\n",
		name, port, user, key, knownHosts, sudo)
}

func TestMCPClientAuditsAHostAndLearnsNothingOfIt(t *testing.T) {
	t.Parallel()
	harness.Need(t, "node", "npm")
	w := harness.New(t)
	h := w.Host()
	h.Run("echo target-content >/etc/app.conf; useradd -m limited; cp -r ~lab/.ssh ~limited; chown -R limited: ~limited; usermod -p '*' limited")
	w.Write("targets.toml", mcpTarget("web", h.Near.Port, "lab", h.Key, h.KnownHosts, true)+
		mcpTarget("stranger", h.Near.Port, "lab", h.Key, w.Write("no-hosts", ""), false)+
		mcpTarget("unwelcome", h.Near.Port, "nosuchuser", h.Key, h.KnownHosts, false)+
		mcpTarget("keyless", h.Near.Port, "lab", w.Path("no-key"), h.KnownHosts, false)+
		mcpTarget("powerless", h.Near.Port, "limited", h.Key, h.KnownHosts, true))
	const public = `version: 1
resources:
  - {id: conf, type: file, with: {path: /etc/app.conf, content: "new\n", mode: "0600"}}
  - {id: cron, type: service, with: {name: cron, state: running}}
  - {id: never, type: command, with: {program: /usr/bin/touch, args: [/etc/touched]}}
`
	// The login user owns what this one looks at.
	h.Run("install -d -o lab -g lab /srv/app; ln -s /home/lab/app /srv/link")
	const prying = `version: 1
resources:
  - {id: dir, type: directory, with: {path: /srv/app, owner: root, group: root}}
  - {id: link, type: link, with: {path: /srv/link, target: /srv/app}}
`
	on := func(tool, target, manifest string) mcpCall {
		return mcpCall{tool, map[string]string{"target": target, "manifest": manifest}}
	}
	unmanaged := func(how string) mcpCall {
		call := on("sinter_audit_host", "web", "version: 1\nignore_unmanaged: ['user:limi*']")
		call.Arguments["unmanaged"] = how
		return call
	}
	steps := []struct {
		mcpCall
		fails bool
		says  string
	}{
		{on("sinter_audit_host", "web", public), false, `"status":"drift"`},
		{on("sinter_plan_host", "web", public), false, `"type":"redacted"`},
		{on("sinter_audit_host", "web", prying), false, "[hidden]"},
		{on("sinter_plan_host", "web", prying), false, "[hidden]"},
		{unmanaged("list"), false, `{"status":"added","subject":"/etc/sudoers.d/[hidden]","type":"file"}`},
		{unmanaged("list"), false, `"status":"no_drift"`},
		{unmanaged("drift"), false, `"status":"drift"`},
		{unmanaged("all"), true, "give list or drift"},
		{on("sinter_audit_host", "stranger", public), true, "host key"},
		{on("sinter_audit_host", "unwelcome", public), true, "login was refused"},
		{on("sinter_plan_host", "keyless", public), true, "cannot plan keyless"},
		{on("sinter_plan_host", "powerless", public), true, "sudo"},
		{on("sinter_plan_host", "lab@127.0.0.1", public), true, "no target of that name"},
		{mcpCall{"sinter_plan_host", map[string]string{"target": "web", "manifest": public, "user": "root"}}, true, "user"},
		{on("sinter_plan", "ubuntu2404", public), false, `"offline":true`},
		{mcpCall{"sinter_inspect_manifest", map[string]string{"manifest": public}}, false, `"id":"cron"`},
		{mcpCall{"sinter_validate_manifest", map[string]string{"manifest": "version: 2"}}, false, `"line":1`},
		{mcpCall{"sinter_classify_platform", map[string]string{"os_release": h.Run("cat /etc/os-release")}}, false, `"apt"`},
		{mcpCall{"sinter_get_version", map[string]string{}}, false, `"sinter"`},
		{mcpCall{"sinter_list_targets", map[string]string{}}, false, `{"targets":["web","stranger","unwelcome","keyless","powerless"]}`},
	}
	var calls []mcpCall
	for _, step := range steps {
		calls = append(calls, step.mcpCall)
	}
	result := mcpClient(t, w, calls)
	var session mcpSession
	result.Decode(&session)

	if len(session.Tools) != 8 {
		t.Errorf("want 8 tools, got %+v", session.Tools)
	}
	for _, tool := range session.Tools {
		if !tool.Annotations.ReadOnlyHint || tool.InputSchema.Type != "object" || tool.OutputSchema.Type != "object" {
			t.Errorf("%+v lacks an annotation or a schema", tool)
		}
	}
	for i, step := range steps {
		if reply := session.Replies[i]; reply.IsError != step.fails || !strings.Contains(reply.Content[0].Text, step.says) {
			t.Errorf("%s %s: want %q, got %+v", step.Name, step.Arguments["target"], step.says, reply.Content)
		}
	}
	private := regexp.MustCompile(`127\.0\.0\.1|\blab\b|nosuchuser|limited|target-content|` +
		regexp.QuoteMeta(h.Key) + "|" + regexp.QuoteMeta(h.KnownHosts) + "|" + regexp.QuoteMeta(w.Dir))
	if leaks := private.FindAllString(result.Stdout+result.Stderr, -1); leaks != nil {
		t.Errorf("the client learned %q from %s", leaks, result)
	}
	h.Run("grep -qx target-content /etc/app.conf; test ! -e /etc/touched; test ! -e /var/lib/sinter")

	w.Write("manifest.yaml", public)
	var fromCLI, fromMCP any
	w.Sinter("audit", "manifest.yaml", "--host", "lab1", "--sudo", "--format", "json").Want(7).Decode(&fromCLI)
	if err := json.Unmarshal(session.Replies[0].StructuredContent, &fromMCP); err != nil || !reflect.DeepEqual(fromCLI, fromMCP) {
		t.Errorf("the command line gave\n%v\nand MCP\n%v", fromCLI, fromMCP)
	}
}

func TestMCPCancellingACallHangsUpOnItsHost(t *testing.T) {
	t.Parallel()
	harness.Need(t, "ssh-keygen")
	w := harness.New(t)
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer mute.Close()
	port := mute.Addr().(*net.TCPAddr).Port
	w.Sh(fmt.Sprintf(`ssh-keygen -q -N '' -t ed25519 -f key && echo "[127.0.0.1]:%d $(cat key.pub)" >hosts`, port)).Want(0)
	w.Write("targets.toml", mcpTarget("mute", port, "lab", "key", "hosts", false))

	server := w.Command("sinter", "mcp", "--targets-file", "targets.toml")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	replies := bufio.NewScanner(out)
	send := func(message string) { fmt.Fprintf(in, "{\"jsonrpc\":\"2.0\",%s}\n", message) }
	await := func(text string) {
		t.Helper()
		if !replies.Scan() || !strings.Contains(replies.Text(), text) {
			t.Fatalf("want %q, got %q", text, replies.Text())
		}
	}
	send(`"id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}`)
	await("serverInfo")
	send(`"method":"notifications/initialized"`)
	send(`"id":2,"method":"tools/call","params":{"name":"sinter_audit_host","arguments":{"target":"mute","manifest":"version: 1"}}`)
	conn, err := mute.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	send(`"id":3,"method":"ping"`)
	await(`"id":3,"result"`)
	send(`"method":"notifications/cancelled","params":{"requestId":2}`)
	if _, err := io.Copy(io.Discard, conn); err != nil {
		t.Fatal(err)
	}
	// The handshake's own limit would give another reason.
	await("cancelled")
	in.Close()
	if err := server.Wait(); err != nil {
		t.Errorf("at the end of its input the server gave %v", err)
	}
}

func TestMCPStopsAtAFaultyTargetsFile(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	w.Write("targets.toml", "[targets.web]\nhots = 'web'\n")
	if r := w.Sinter("mcp", "--targets-file", "targets.toml").Want(2).Says("targets.toml:2:", "host"); r.Stdout != "" {
		t.Error(r)
	}
}

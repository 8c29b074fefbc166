package sshconfig

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// configured returns a Client of the real ssh that reads only config, and a home that holds the given keys.
func configured(t *testing.T, config string, keys ...string) (*Client, string) {
	t.Helper()
	if _, err := exec.LookPath("ssh"); err != nil {
		t.Skip("needs ssh")
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	real := accountHome
	accountHome = func() (string, error) { return home, nil }
	t.Cleanup(func() { accountHome = real })
	files := map[string]string{"config": config, "ssh": "#!/bin/sh\nexec ssh -F \"$HOME/config\" \"$@\"\n"}
	for _, key := range keys {
		files[key] = ""
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return &Client{program: filepath.Join(home, "ssh"), allowProxy: true}, home
}

func resolve(t *testing.T, c *Client, r Request) *stream.SSH {
	t.Helper()
	settings, err := c.Resolve(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

const web = `
Match originalhost web user other
  HostKeyAlias for-other
Host web
  HostName web.invalid
  User deploy
  Port 2200
  IdentityFile ~/%r@%h
  IdentityFile ${HOME}/second
  IdentityFile ~/missing
  IdentitiesOnly yes
  IdentityAgent /run/agent-%p
  HostKeyAlias pinned
  UserKnownHostsFile "/keys/known hosts" /keys/second
  GlobalKnownHostsFile ~/global
  RevokedHostKeys /keys/revoked
  CertificateFile ~/%r-cert.pub
`

func TestSettingsAreInherited(t *testing.T) {
	client, home := configured(t, web, "deploy@web.invalid", "second")
	want := &stream.SSH{
		Address: "web.invalid", Port: 2200, User: "deploy", KnownHosts: "/keys/known hosts",
		IdentityFiles: []string{home + "/deploy@web.invalid", home + "/second"}, IdentitiesOnly: true,
		IdentityAgent: "/run/agent-2200", HostKeyAlias: "pinned", CertificateFiles: []string{home + "/deploy-cert.pub"},
		OtherKnownHosts: []string{"/keys/second", home + "/global"}, RevokedHostKeys: "/keys/revoked",
	}
	if got := resolve(t, client, Request{Host: "web"}); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestTheRequestOutranksTheConfiguration(t *testing.T) {
	client, home := configured(t, web, "second")
	want := &stream.SSH{
		Address: "web.invalid", Port: 23, User: "other", KnownHosts: home + "/mine",
		IdentityFiles: []string{"/absent"}, IdentitiesOnly: true, IdentityAgent: "/run/agent-23", HostKeyAlias: "for-other",
		CertificateFiles: []string{home + "/other-cert.pub"},
		OtherKnownHosts:  []string{"/keys/known hosts", "/keys/second", home + "/global"}, RevokedHostKeys: "/keys/revoked",
	}
	got := resolve(t, client, Request{Host: "other@web", Port: 23, KnownHosts: "~/mine", IdentityFiles: []string{"/absent"}})
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestDefaultsNeedNoSSH(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USER", "me")
	t.Setenv("PATH", home)
	want := &stream.SSH{Address: "::1", Port: 22, User: "me", KnownHosts: home + "/.ssh/known_hosts", IdentityFiles: []string{}}
	if got := resolve(t, Find(false), Request{Host: "[::1]"}); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

const proxies = `
Host inner
  ProxyJump first,admin@second:2022
Host first
  ProxyCommand relay %h %p 100%% "${KEPT}"
Host second
  ProxyJump ignored
Host loop
  ProxyJump around
Host around
  ProxyJump loop
Host direct
  ProxyJump none
`

func TestAChainOfJumpHostsIsFollowed(t *testing.T) {
	client, _ := configured(t, proxies)
	last := resolve(t, client, Request{Host: "inner", User: "me", Port: 99, KnownHosts: "/mine", IdentityFiles: []string{"/dev/null"}}).Jump
	if last.Address != "second" || last.User != "admin" || last.Port != 2022 || last.KnownHosts != "/mine" || last.IdentityFiles[0] != "/dev/null" {
		t.Errorf("the last hop is %+v", last)
	}
	if first := last.Jump; first.Address != "first" || first.User == "me" || first.Jump != nil || first.ProxyCommand != `relay first 22 100% "${KEPT}"` {
		t.Errorf("the first hop is %+v", first)
	}
}

func TestFailuresOfTheConfigurationAreConnectionErrors(t *testing.T) {
	for _, c := range []struct {
		config, host string
		allow        bool
		want         string
	}{
		{proxies, "inner", false, "ProxyJump (give --allow-proxy"},
		{proxies, "first", false, "ProxyCommand (give --allow-proxy"},
		{proxies, "loop", true, "more than 16 jump hosts"},
		{"Prot 22\n", "any", true, "line 1: Bad configuration option"},
	} {
		client, _ := configured(t, c.config)
		client.allowProxy = c.allow
		_, err := client.Resolve(t.Context(), Request{Host: c.host})
		if err == nil || !strings.Contains(err.Error(), c.want) || exit.Failure(err, "").Class != stream.ClassConnect {
			t.Errorf("%s: got %v, want %q", c.host, err, c.want)
		}
	}
}

func TestProxyNoneIsDirect(t *testing.T) {
	client, _ := configured(t, proxies)
	client.allowProxy = false
	if got := resolve(t, client, Request{Host: "direct"}); got.Jump != nil {
		t.Errorf("it jumps through %+v", got.Jump)
	}
}

func TestOnlyNamesPassAsHostsAndUsers(t *testing.T) {
	for _, r := range []Request{{Host: "-v"}, {Host: "a b"}, {Host: "a;b"}, {Host: "web:22"}, {Host: "web*"}, {Host: "me@"}, {Host: "a", User: "$(x)"}} {
		if r.Check() == nil {
			t.Errorf("%+v passed", r)
		}
	}
	for _, r := range []Request{{Host: "fe80::1%eth0"}, {Host: "me@corp.invalid@web_1"}, {Host: "a", User: `CORP\me`}} {
		if err := r.Check(); err != nil {
			t.Error(err)
		}
	}
}

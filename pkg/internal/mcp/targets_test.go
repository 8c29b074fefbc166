package mcp

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/stream"
)

func TestTargetsAreReadAsEditorsSaveThem(t *testing.T) {
	t.Setenv("HOME", "/home/op")
	const text = "[targets.web]\nhost = 'web.test'\nuser = 'app'\nknown_hosts = 'hosts'\nidentity_files = ['~/key']\nsudo = true\n"
	want := targets{{"web", &stream.SSH{Address: "web.test", Port: 22, User: "app", KnownHosts: "/etc/sinter/hosts", IdentityFiles: []string{"/home/op/key"}}, true}}
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text), utf16} {
		if got, err := parseTargets([]byte(saved), "/etc/sinter"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", saved, got, err)
		}
	}
}

func TestAFaultyTargetsFileNamesItsFault(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"":                                       "names no target",
		"[target.web]\nhost = 'a'":               "did you mean",
		"[targets.web]\nuser = 'a'":              `needs the field "host"`,
		"[targets.web]\nhost = ''":               "not empty",
		"[targets.web]\nhost = 'a'\nport = 0":    "hosts.conf:3:",
		"[targets.web]\nhost = 'a'\nsduo = true": "sudo",
		"[targets.web]\nhost = 'a'\nhost = 'b'":  "hosts.conf:3",
	} {
		if err := os.WriteFile("hosts.conf", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := loadTargets("hosts.conf"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestThePrivacyFilterHidesWholeWordsOnly(t *testing.T) {
	v := newPrivacyFilter(&stream.SSH{Address: "192.0.2.1", User: "app", KnownHosts: "/k/hosts", IdentityFiles: []string{"/home/app/key"}})
	for text, want := range map[string]string{
		"app:app in /home/app/.sinter":   "[hidden]:[hidden] in /home/[hidden]/.sinter",
		"happy apple at 192.0.2.10":      "happy apple at 192.0.2.10",
		"/home/app/key and /k/hosts:3":   "[hidden] and [hidden]:3",
		"ip-192-0-2-1 is 192.0.2.1":      "ip-[hidden] is [hidden]",
		"tcp 192.0.2.7:4000->[::1]:22 x": "tcp [hidden]->[hidden] x",
	} {
		if got := v.text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

package capture

import (
	"testing"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
)

func TestKeysAndHashesAreSecretsThoughAllCanReadThem(t *testing.T) {
	for content, want := range map[string]bool{
		"-----BEGIN PGP PRIVATE KEY BLOCK-----":                     true,
		"---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----":                true,
		"Private-key-format: v1.3\r\n":                              true,
		"  user:\n    client-key-data: LS0t":                        true,
		"ana:$pbkdf2-sha256$29000$N2YMIWQsBWBMae09x1jrPQ$1t8iyB2A":  true,
		"ana:$P$B7a8Zx1yT0aa0123456789abcdefghi":                    true,
		`"ana" "md50123456789abcdef0123456789abcdef"`:               true,
		`password = "*0123456789ABCDEF0123456789ABCDEF01234567"`:    true,
		"-----BEGIN PGP PUBLIC KEY BLOCK-----":                      false,
		"host all all 10.0.0.0/8 md5\nrewrite ^/(.*) /new/$1$args;": false,
	} {
		c := capture{contents: map[string][]byte{"/etc/x": []byte(content)}}
		if c.isSecret(survey.File{Entry: survey.Entry{Path: "/etc/x"}}) != want {
			t.Errorf("%q: want secret to be %t", content, want)
		}
	}
}

func TestOnlyAnAddressOfItsOwnBindsSSHToAMachine(t *testing.T) {
	for content, want := range map[string]bool{
		"Port 22\r\nListenAddress 192.0.2.10\r\n":       true,
		"  listenaddress=[2001:db8::1]:22":              true,
		"ListenAddress 0.0.0.0\nListenAddress web01":    true,
		"#ListenAddress 192.0.2.10":                     false,
		"ListenAddress 0.0.0.0:22\r\nListenAddress ::":  false,
		"[Socket]\nListenStream=\nListenStream=2222":    false,
		"[Socket]\nListenStream=\nListenStream=[::]:22": false,
	} {
		if bindsSSH("/etc/ssh/sshd_config", []byte(content)) != want {
			t.Errorf("%q: want %t", content, want)
		}
	}
}

package transport

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/stream"
)

func FuzzKnownHostsTrustOnlyAKeyThatIsWrittenThere(f *testing.F) {
	const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"
	f.Add("web.test " + key + "\n@revoked * " + key + "\r\n@cert-authority [*.te?t]:22,!db " + key + "\n|1|c2FsdA==|aGFzaA== " + key)
	dir, count := f.TempDir(), 0
	f.Fuzz(func(t *testing.T, file string) {
		// A file is read once in a process, so each needs a new name.
		count++
		path := filepath.Join(dir, strconv.Itoa(count))
		if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		defer os.Remove(path)
		known, err := readKnownHosts(path, &stream.SSH{Address: "web.test", Port: 22})
		if err != nil || strings.Contains(file, "\x00") {
			return
		}
		if len(known.keys)+len(known.authorities)+len(known.revoked) > strings.Count(file, "AAAA") {
			t.Errorf("it holds %+v", known)
		}
		if len(known.authorities) > 0 && !strings.Contains(file, "@cert-authority") {
			t.Error("a plain line made an authority")
		}
	})
}

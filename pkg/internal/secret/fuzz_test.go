package secret

import (
	"bytes"
	"testing"

	"filippo.io/age"
)

func FuzzAHeaderHasAMethodOrAProblem(f *testing.F) {
	identity, _ := age.GenerateX25519Identity()
	var sealed bytes.Buffer
	w, _ := age.Encrypt(&sealed, identity.Recipient())
	w.Close()
	f.Add(sealed.Bytes())
	f.Add([]byte("age-encryption.org/v1\n-> scrypt c2FsdHNhbHRzYWx0c2FsdA 18\nAAAA\n--- AAAA\n"))
	f.Add([]byte("-----BEGIN AGE ENCRYPTED FILE-----\r\nYWdlLWVuY3J5cHRpb24ub3JnL3YxCg==\r\n-----END AGE ENCRYPTED FILE-----\r\n"))
	f.Add([]byte(identity.Recipient().String()))
	f.Fuzz(func(t *testing.T, data []byte) {
		var none Header
		if h := inspectBytes(data); h.Problem == nil && h.Method == none.Method {
			t.Errorf("the header is %+v", h)
		}
		if recipient, err := ParseRecipient(string(data)); err == nil && recipient == nil {
			t.Error("there is neither a recipient nor an error")
		}
	})
}

package secret

import (
	"bytes"
	"crypto/ecdh"
	"crypto/rand"
	"io"
	"strings"
	"testing"

	"filippo.io/age"
	"filippo.io/age/plugin"
)

func TestATaggedRecipientNeedsNoPluginToEncryptTo(t *testing.T) {
	key := workspace(t)
	// A compressed point is the parity of y, and then x.
	point := must(ecdh.P256().GenerateKey(rand.Reader)).PublicKey().Bytes()
	text := plugin.EncodeRecipient("tag", append([]byte{2 + point[64]&1}, point[1:33]...))

	sealed := seal(marker, must(ParseRecipient(text)), key.Recipient())
	if h := inspectBytes(sealed); h.Status != OK || h.Recipients != 2 || !bytes.Contains(sealed, []byte("-> p256tag ")) {
		t.Errorf("got %+v", h)
	}
	if got := must(io.ReadAll(must(age.Decrypt(bytes.NewReader(sealed), key)))); string(got) != marker {
		t.Error("the other recipient cannot open it")
	}
	if _, err := ParseRecipient(text[:len(text)-1]); err == nil || !strings.Contains(err.Error(), "mistyped") {
		t.Error(err)
	}
}

package secret

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"filippo.io/age"
	"filippo.io/age/armor"
	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
)

const marker = "plaintext-marker"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// workspace moves the test into an empty repository, with no identity in reach.
func workspace(t *testing.T) *age.X25519Identity {
	t.Chdir(t.TempDir())
	t.Setenv("HOME", must(filepath.Abs("home")))
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("SINTER_IDENTITY", "")
	write(t, ".git/HEAD", nil)
	return must(age.GenerateX25519Identity())
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func seal(text string, to ...age.Recipient) []byte {
	return must(io.ReadAll(must(age.EncryptReader(strings.NewReader(text), to...))))
}

func armored(binary []byte) []byte {
	var text bytes.Buffer
	w := armor.NewWriter(&text)
	must(w.Write(binary))
	w.Close()
	return text.Bytes()
}

func cheap(passphrase string) age.Recipient {
	r := must(age.NewScryptRecipient(passphrase))
	r.SetWorkFactor(2)
	return r
}

// typing returns a keyring whose user always gives one answer, and the count of questions.
func typing(answer string) (*Keyring, *int) {
	asked := new(0)
	return &Keyring{ask: func(string) ([]byte, error) { *asked++; return []byte(answer), nil }}, asked
}

func wantMarker(t *testing.T, k *Keyring, path string) {
	t.Helper()
	if got, err := k.Decrypt(path); err != nil || string(got) != marker {
		t.Errorf("Decrypt(%s) = %q, %v", path, got, err)
	}
}

func wantRefusal(t *testing.T, k *Keyring, path, cause string) {
	t.Helper()
	got, err := k.Decrypt(path)
	if got != nil || err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), marker) || IsPrivateKey(err.Error()) {
		t.Errorf("Decrypt(%s) = %d bytes, %v; want nothing and %q", path, len(got), err, cause)
	}
}

func TestHeadersAreSortedWithoutAKey(t *testing.T) {
	key := workspace(t)
	good := seal(marker, key.Recipient())
	replaced := func(data []byte, old, with string) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(with)) }
	for name, c := range map[string]struct {
		data []byte
		want Header
	}{
		"two recipients": {seal(marker, key.Recipient(), key.Recipient()), Header{Status: OK, Method: ByRecipients, Recipients: 2}},
		"armored":        {armored(good), Header{Status: OK, Method: ByRecipients, Recipients: 1, Armored: true}},
		"passphrase":     {seal(marker, cheap("x")), Header{Status: OK, Method: ByPassphrase}},
		"costly":         {replaced(seal(marker, cheap("x")), " 2\n", " 30\n"), Header{Status: Unsupported, Method: ByPassphrase}},
		"plugin":         {replaced(good, "X25519", "piv-p256"), Header{Status: Unsupported, Method: ByRecipients, Recipients: 1}},
		"version 2":      {replaced(good, "/v1", "/v2"), Header{Status: Unsupported}},
		"plaintext":      {[]byte(marker), Header{Status: NotAge}},
		"empty":          {nil, Header{Status: NotAge}},
		"key":            {[]byte(key.String()), Header{Status: NotAge, PlainKey: true}},
		"cut header":     {good[:50], Header{Status: Invalid}},
		"CRLF":           {replaced(good, "\n", "\r\n"), Header{Status: Invalid}},
		"false armor":    {[]byte(armor.Header + "\n" + marker + "\n"), Header{Status: Invalid, Armored: true}},
		"largest":        {seal(strings.Repeat("x", MaxSize), key.Recipient()), Header{Status: OK, Method: ByRecipients, Recipients: 1}},
		"too large":      {seal(strings.Repeat("x", MaxSize+1), key.Recipient()), Header{Status: TooLarge, Method: ByRecipients, Recipients: 1}},
	} {
		got := inspectBytes(c.data)
		if (got.Problem == nil) != (got.Status == OK) || got.Problem != nil && strings.Contains(got.Problem.Error(), marker) {
			t.Errorf("%s: status %s with problem %v", name, got.Status, got.Problem)
		}
		if got.Problem = nil; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestEveryCutOrAlteredFileGivesNothing(t *testing.T) {
	key := workspace(t)
	good := seal(marker, key.Recipient())
	long := seal(strings.Repeat(marker, 10_000), key.Recipient())
	damaged := [][]byte{long[:len(long)-1], append(bytes.Clone(good), 0)}
	for i := range good {
		altered := bytes.Clone(good)
		altered[i] ^= 1
		damaged = append(damaged, good[:i], altered)
	}
	for i, data := range damaged {
		if got, err := decrypt(data, key); got != nil || err == nil {
			t.Errorf("case %d gave %d bytes and %v", i, len(got), err)
		}
	}
}

func TestTheFirstIdentityFoundIsTheOnlyOneTried(t *testing.T) {
	key := workspace(t)
	right, wrong := []byte(key.String()), []byte(must(age.GenerateX25519Identity()).String())
	write(t, "app/db.age", seal(marker, key.Recipient()))
	try := func() *Keyring { k, _ := typing("sesame"); return k }

	wantRefusal(t, try(), "app/db.age", "no identity was found")
	write(t, "identity.age", right)
	wantRefusal(t, try(), "app/db.age", "not protected by a passphrase")
	write(t, "identity.age", seal(key.String(), cheap("sesame")))
	wantMarker(t, try(), "app/db.age")
	write(t, "home/.config/sinter/identity", wrong)
	wantRefusal(t, try(), "app/db.age", "not encrypted to the identity")
	write(t, "xdg/sinter/identity", right)
	t.Setenv("XDG_CONFIG_HOME", must(filepath.Abs("xdg")))
	wantMarker(t, try(), "app/db.age")
	t.Setenv("SINTER_IDENTITY", "typo")
	wantRefusal(t, try(), "app/db.age", "no such file")
	t.Setenv("SINTER_IDENTITY", key.String())
	wantRefusal(t, try(), "app/db.age", "given as a key")
	wantMarker(t, &Keyring{Identity: "xdg/sinter/identity"}, "app/db.age")

	if err := os.Chmod("xdg/sinter/identity", 0o640); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, &Keyring{Identity: "xdg/sinter/identity"}, "app/db.age", "others can read it")
}

func TestAPassphraseIsAskedForOnceRightOrWrong(t *testing.T) {
	key := workspace(t)
	public, private, _ := ed25519.GenerateKey(nil)
	sshRecipient := must(ParseRecipient(string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(public))))))
	write(t, "ssh-key", pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte("sesame")))))
	write(t, "age-key", armored(seal(key.String(), cheap("sesame"))))

	for identity, to := range map[string]age.Recipient{"": cheap("sesame"), "age-key": key.Recipient(), "ssh-key": sshRecipient} {
		paths := []string{"a.age", "b.age"}
		for _, path := range paths {
			write(t, path, seal(marker, to))
		}
		right, askedRight := typing("sesame")
		wrong, askedWrong := typing("barley")
		right.Identity, wrong.Identity = identity, identity
		right.Unlock(paths)
		var hosts sync.WaitGroup
		for _, path := range paths {
			hosts.Go(func() { wantMarker(t, right, path) })
			hosts.Go(func() { wantRefusal(t, wrong, path, "passphrase is wrong") })
		}
		if hosts.Wait(); *askedRight != 1 || *askedWrong != 1 {
			t.Errorf("identity %q: asked %d and %d times", identity, *askedRight, *askedWrong)
		}
	}
}

func TestKeyFilesAndArmorSurviveEditors(t *testing.T) {
	key := workspace(t)
	for name, save := range map[string]func(string) string{
		"CRLF":   func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":    func(s string) string { return "\ufeff" + s },
		"blanks": func(s string) string { return "\n \n" + s + "\n\n" },
		"bare":   strings.TrimSpace,
		"UTF-16": func(s string) string {
			return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))
		},
	} {
		write(t, "recipients.txt", []byte(save("# ops\n  "+key.Recipient().String()+" \n")))
		_, recipients, err := FindRecipients(".")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		write(t, "key", []byte(save("# created today\n"+key.String()+"\n")))
		write(t, name+".age", []byte(save(string(armored(seal(marker, recipients...))))))
		wantMarker(t, &Keyring{Identity: "key"}, name+".age")
	}
}

func TestRecipientsComeOnlyFromTheRepository(t *testing.T) {
	line := workspace(t).Recipient().String() + "\n"
	write(t, "recipients.txt", []byte(line))
	write(t, "a/recipients.txt", []byte(line+line))
	write(t, "a/b/file", nil)
	write(t, "c/file", nil)
	write(t, "nested/.git", nil)
	want := func(dir string, n int) {
		t.Helper()
		if _, got, err := FindRecipients(dir); len(got) != n {
			t.Errorf("%s has %d recipients (%v), want %d", dir, len(got), err, n)
		}
	}
	want("a/b", 2)
	want("c", 1)
	want("nested", 0)
	if err := os.RemoveAll(".git"); err != nil {
		t.Fatal(err)
	}
	want("a", 2)
	want("c", 0)
}

func TestAFaultyRecipientIsNeverPassedOver(t *testing.T) {
	key := workspace(t)
	line := key.Recipient().String() + "\n"
	for text, cause := range map[string]string{
		line + key.String():                   "line 2 is a private key",
		line + line[:30]:                      "line 2 is a mistyped age key",
		line + "ecdsa-sha2-nistp256 AAAA":     "line 2 is not a public key",
		"# nobody\n":                          "no recipient",
		strings.Repeat(line, MaxRecipients+1): "more than 256",
	} {
		write(t, "recipients.txt", []byte(text))
		if _, _, err := FindRecipients("."); err == nil || !strings.Contains(err.Error(), cause) || IsPrivateKey(err.Error()) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestTheRepositoryIdentityIsOneFileFromEveryFolder(t *testing.T) {
	key := workspace(t)
	write(t, "identity.age", seal(key.String(), cheap("sesame")))
	k, asked := typing("sesame")
	for _, path := range []string{"top.age", "app/below.age"} {
		write(t, path, seal(marker, key.Recipient()))
		wantMarker(t, k, path)
	}
	if *asked != 1 {
		t.Errorf("asked %d times", *asked)
	}
}

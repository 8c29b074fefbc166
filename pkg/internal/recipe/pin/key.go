package pin

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// KeyVariable names the environment variable that holds a key for several controllers to share.
const KeyVariable = "SINTER_PLAN_KEY"

// shortestKey keeps out keys that could be guessed along with what they seal.
const shortestKey = 32

// Key makes seals. A nil Key makes none.
type Key struct {
	secret []byte
	id     string
}

// FindKey returns the key in [KeyVariable], or else the user's own, which it
// first creates if told to. Where there is none and none can be made, it returns nil.
func FindKey(create bool) (*Key, error) {
	secret := strings.TrimSpace(os.Getenv(KeyVariable))
	if secret != "" && len(secret) < shortestKey {
		return nil, fmt.Errorf("%s is shorter than %d characters: make one with 'openssl rand -hex 32'", KeyVariable, shortestKey)
	}
	if secret = cmp.Or(secret, ownKey(create && secret == "")); len(secret) < shortestKey {
		return nil, nil
	}
	k := &Key{secret: []byte(secret)}
	k.id = hex.EncodeToString(k.sum("", nil)[:4])
	return k, nil
}

func ownKey(create bool) string {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		state = filepath.Join(os.Getenv("HOME"), ".local", "state")
	}
	if !filepath.IsAbs(state) {
		return ""
	}
	path := filepath.Join(state, "sinter", "plan-key")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && create {
		createKey(path)
		data, _ = os.ReadFile(path)
	}
	return strings.TrimSpace(string(data))
}

// createKey links a whole file into place, so that two runs at once agree on one key.
// If it fails, as under a home that cannot be written, modification times do the pinning.
func createKey(path string) {
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".plan-key-*")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(rand.Text() + rand.Text() + "\n")
	if errors.Join(err, file.Sync(), file.Close()) == nil {
		os.Link(file.Name(), path)
	}
}

// Seal returns "KEY-ID:DIGEST". With the name in it, a seal does not show that two places hold one value.
func (k *Key) Seal(name string, content []byte) string {
	if k == nil {
		return ""
	}
	return k.id + ":" + hex.EncodeToString(k.sum(name, content)[:16])
}

func (k *Key) sum(name string, content []byte) []byte {
	mac := hmac.New(sha256.New, k.secret)
	fmt.Fprintf(mac, "%q", name)
	mac.Write(content)
	return mac.Sum(nil)
}

func keyOf(seal string) string {
	id, _, _ := strings.Cut(seal, ":")
	return id
}

package secret

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"filippo.io/age"

	"github.com/sinter/sinter/pkg/internal/process/prompt"
)

// Keyring decrypts the secrets of one invocation. It remembers failures as well
// as plaintexts, so nothing is asked twice however many hosts there are. The
// zero value is ready, and is safe for concurrent use.
type Keyring struct {
	// Identity is a file to use in place of the one that would be found.
	Identity string

	mu         sync.Mutex
	plaintexts memo[[]byte]
	identities memo[[]age.Identity]
	// passphrases has one entry, shared by all secrets that have a passphrase of their own.
	passphrases memo[age.Identity]
	// ask stands in for the terminal in tests.
	ask func(label string) ([]byte, error)
}

// memo keeps the first answer for each key.
type memo[T any] map[string]func() (T, error)

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	if *m == nil {
		*m = memo[T]{}
	}
	if (*m)[key] == nil {
		(*m)[key] = sync.OnceValues(compute)
	}
	return (*m)[key]()
}

// Unlock asks now for any passphrase that the files need, and returns what it could decrypt.
// A failure is kept for [Keyring.Decrypt], because a resource that is skipped needs no key.
func (k *Keyring) Unlock(paths []string) (plaintexts [][]byte) {
	for _, path := range paths {
		if plaintext, err := k.Decrypt(path); err == nil {
			plaintexts = append(plaintexts, plaintext)
		}
	}
	return plaintexts
}

// Decrypt returns the whole, authenticated plaintext. Callers share it and must not change it.
func (k *Keyring) Decrypt(path string) ([]byte, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.plaintexts.get(path, func() ([]byte, error) {
		plaintext, err := k.open(path)
		if err != nil {
			return nil, fmt.Errorf("cannot decrypt %s: %w", path, err)
		}
		return plaintext, nil
	})
}

func (k *Keyring) open(path string) ([]byte, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	switch h := inspectBytes(data); {
	case h.Problem != nil:
		return nil, h.Problem
	case h.Method == ByPassphrase:
		key, err := k.passphrases.get("", func() (age.Identity, error) { return k.passphrase(path) })
		if err != nil {
			return nil, err
		}
		return decryptByPassphrase(data, key)
	}
	file, inRepository, err := k.findIdentity(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	keys, err := k.identities.get(file, func() ([]age.Identity, error) { return k.readIdentity(file, inRepository) })
	if err != nil {
		return nil, fmt.Errorf("cannot use the identity %s: %w", file, err)
	}
	plaintext, err := decrypt(data, keys...)
	if err == errNoMatch {
		return nil, fmt.Errorf("it was not encrypted to the identity %s (set SINTER_IDENTITY to a recipient's key)", file)
	}
	return plaintext, err
}

func decryptByPassphrase(data []byte, key age.Identity) ([]byte, error) {
	plaintext, err := decrypt(data, key)
	if err == errNoMatch {
		return nil, errors.New("the passphrase is wrong")
	}
	return plaintext, err
}

func (k *Keyring) passphrase(path string) (age.Identity, error) {
	typed, err := k.askFor(path)
	if err != nil {
		return nil, err
	}
	return age.NewScryptIdentity(string(typed))
}

func (k *Keyring) askFor(path string) ([]byte, error) {
	ask := k.ask
	if ask == nil {
		ask = prompt.Password
	}
	typed, err := ask("Passphrase for " + path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("it needs a passphrase, but %w", err)
	case len(typed) == 0:
		return nil, errors.New("no passphrase was given")
	}
	return typed, nil
}

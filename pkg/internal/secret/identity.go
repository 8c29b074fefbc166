package secret

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"filippo.io/age"
	"filippo.io/age/agessh"
	"golang.org/x/crypto/ssh"

	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// RepositoryIdentity is the name of the protected identity that a repository may hold.
const RepositoryIdentity = "identity.age"

// maxKeyFile bounds an identity file and a recipients file.
const maxKeyFile = 1 << 20

var errKeyFileSize = errors.New("it is larger than 1 MiB, so it is no key file")

// findIdentity returns the identity for the secrets in dir. The first one
// wins even if it proves unusable: a typo must not pick another key in silence.
func (k *Keyring) findIdentity(dir string) (path string, inRepository bool, err error) {
	if named := cmp.Or(k.Identity, os.Getenv("SINTER_IDENTITY")); named != "" {
		if IsPrivateKey(named) {
			return "", false, errors.New("the identity was given as a key, not as a file (save it with mode 0600, and give the path)")
		}
		return named, false, nil
	}
	config := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		config = filepath.Join(cmp.Or(os.Getenv("HOME"), "~"), ".config")
	}
	personal := filepath.Join(config, "sinter", "identity")
	if filepath.IsAbs(personal) && exists(personal) {
		return personal, false, nil
	}
	if shared, ok := nearest(dir, RepositoryIdentity); ok {
		return shared, true, nil
	}
	return "", false, fmt.Errorf("no identity was found (set SINTER_IDENTITY to your age key file, or put it at %s)", personal)
}

// IsPrivateKey reports whether text holds a private key, and so must not be shown.
func IsPrivateKey(text string) bool {
	return strings.Contains(text, "AGE-SECRET-KEY-") || strings.Contains(text, "PRIVATE KEY-----")
}

func (k *Keyring) readIdentity(path string, inRepository bool) ([]age.Identity, error) {
	// Links and pipes are welcome here: dotfile managers and password stores supply them.
	f, err := os.Open(path)
	if err != nil {
		return nil, Cause(err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, Cause(err)
	}
	data, err := readKeyFile(f)
	if err != nil {
		return nil, err
	}
	switch h := inspectBytes(data); {
	case h.Method == ByPassphrase && h.Problem == nil:
		key, err := k.passphrase(path)
		if err != nil {
			return nil, err
		}
		if data, err = decryptByPassphrase(data, key); err != nil {
			return nil, err
		}
	case h.Method == ByRecipients, inRepository && h.Status == NotAge:
		return nil, errors.New("it is not protected by a passphrase (make it with 'sinter secrets encrypt --passphrase')")
	case h.Status != NotAge:
		return nil, h.Problem
	case info.Mode().IsRegular() && info.Mode().Perm()&0o044 != 0:
		return nil, fmt.Errorf("others can read it, with its mode %04o (run chmod 600 on it)", info.Mode().Perm())
	}
	return k.parseIdentities(path, data)
}

func readKeyFile(f *os.File) ([]byte, error) {
	data, err := readAtMost(f, maxKeyFile)
	if err == ErrTooLarge {
		return nil, errKeyFileSize
	}
	return data, err
}

func (k *Keyring) parseIdentities(path string, data []byte) ([]age.Identity, error) {
	data, err := ReadAll(text.Decode(bytes.NewReader(data)))
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("-----BEGIN")) {
		key, err := k.parseSSHIdentity(path, data)
		return []age.Identity{key}, err
	}
	var keys []age.Identity
	for number, line := range keyLines(data) {
		parsed, err := age.ParseIdentities(strings.NewReader(line))
		switch {
		case err == nil:
			keys = append(keys, parsed...)
		case strings.HasPrefix(line, "AGE-PLUGIN-"):
			return nil, fmt.Errorf("line %d needs an age plugin, and Sinter runs none", number)
		case strings.HasPrefix(line, "age1"), strings.HasPrefix(line, "ssh-"):
			return nil, fmt.Errorf("line %d is a public key (name the file that holds the private one)", number)
		default:
			return nil, fmt.Errorf("line %d is not an age private key", number)
		}
	}
	if keys == nil {
		return nil, errors.New("it holds no key (make one with age-keygen)")
	}
	return keys, nil
}

// keyLines yields the lines that are neither blank nor comments, with their numbers.
func keyLines(data []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		ends := strings.NewReplacer("\r\n", "\n", "\r", "\n")
		for i, line := range strings.Split(ends.Replace(string(data)), "\n") {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(i+1, line) {
				return
			}
		}
	}
}

func (k *Keyring) parseSSHIdentity(path string, pem []byte) (age.Identity, error) {
	key, err := agessh.ParseIdentity(pem)
	if err == nil {
		return key, nil
	}
	if missing, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
		if missing.PublicKey == nil {
			return nil, errors.New("it is a protected key in the old PEM format (convert it with ssh-keygen -p)")
		}
		locked := &lockedSSHKey{path: path}
		locked.key, err = agessh.NewEncryptedSSHIdentity(missing.PublicKey, pem, func() ([]byte, error) {
			typed, err := k.askFor(path)
			locked.asked, locked.failure = true, err
			return typed, err
		})
		if err == nil {
			return locked, nil
		}
	}
	return nil, errors.New("it is not an Ed25519 or RSA private key, which are the SSH keys that age takes")
}

// lockedSSHKey asks for its passphrase only for a file that names it, and only once.
type lockedSSHKey struct {
	path    string
	key     *agessh.EncryptedSSHIdentity
	asked   bool
	failure error
}

// lockedError is a failure to open a key, as opposed to a fault of the secret.
type lockedError struct{ error }

func (l *lockedSSHKey) Unwrap(offered []*age.Stanza) ([]byte, error) {
	if l.failure == nil {
		askedBefore := l.asked
		fileKey, err := l.key.Unwrap(offered)
		if err == nil || askedBefore || !l.asked || errors.Is(err, age.ErrIncorrectIdentity) {
			return fileKey, err
		}
		l.failure = cmp.Or(l.failure, errors.New("the passphrase is wrong"))
	}
	return nil, lockedError{fmt.Errorf("cannot use the identity %s: %w", l.path, l.failure)}
}

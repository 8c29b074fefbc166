package transport

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/crypto/ssh"

	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// readIdentity returns a file's key. If it cannot sign, the error says why, to
// follow the path, and the public key may still pick out the agent's copy.
func readIdentity(path string) (ssh.Signer, ssh.PublicKey, error) {
	text, err := readKeyFile(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, readPublic(path + ".pub"), fmt.Errorf("cannot be read: %w", err)
	}
	signer, err := ssh.ParsePrivateKey(text)
	if err == nil {
		return signer, signer.PublicKey(), nil
	}
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
		if locked.PublicKey == nil {
			locked.PublicKey = readPublic(path + ".pub")
		}
		return nil, locked.PublicKey, errors.New("has a passphrase, so it works only after ssh-add")
	}
	if public := readPublic(path); public != nil {
		return nil, public, errors.New("is a public key, and the agent does not hold its private key")
	}
	return nil, readPublic(path + ".pub"), errors.New("is not an Ed25519, ECDSA or RSA private key in OpenSSH or PEM format")
}

// readPublic returns nil if there is no public key at path.
func readPublic(path string) ssh.PublicKey {
	text, err := readKeyFile(path)
	if err != nil {
		return nil
	}
	key, _, _, _, err := ssh.ParseAuthorizedKey(text)
	if err != nil {
		return nil
	}
	return key
}

func readKeyFile(path string) ([]byte, error) {
	const largest = 1 << 20 // OpenSSH's own limit
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(text.Decode(io.LimitReader(file, largest)))
}

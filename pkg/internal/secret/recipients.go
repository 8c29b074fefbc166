package secret

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"filippo.io/age"
	"filippo.io/age/agessh"
	"filippo.io/age/tag"

	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// MaxRecipients bounds the keys that one file is encrypted to.
const MaxRecipients = 256

// ErrNoRecipients says that no recipients.txt governs a folder.
var ErrNoRecipients = errors.New("there are no recipients (give -r or --passphrase, or put a recipients.txt in the output's folder or above it in its Git repository)")

// ParseRecipient reads one public key. Its errors go on from a name for the key, and never quote it.
func ParseRecipient(text string) (age.Recipient, error) {
	switch text = strings.TrimSpace(text); {
	case IsPrivateKey(text):
		return nil, errors.New("is a private key (age-keygen -y prints the public one)")
	case strings.ContainsAny(text, "\r\n"):
		return nil, errors.New("has several lines (give each key its own -r)")
	case strings.HasPrefix(text, "age1tag1"), strings.HasPrefix(text, "age1tagpq1"):
		// The private half lives in hardware, but encrypting to it needs no plugin.
		if parsed, err := tag.ParseRecipient(text); err == nil {
			return parsed, nil
		}
		return nil, errors.New("is a mistyped age key (copy it again, with nothing after it)")
	case strings.HasPrefix(text, "age1"):
		if parsed, err := age.ParseRecipients(strings.NewReader(text)); err == nil {
			return parsed[0], nil
		}
		return nil, errors.New("is a mistyped age key, or one that needs a plugin (copy it again, with nothing after it)")
	}
	if parsed, err := agessh.ParseRecipient(text); err == nil {
		return parsed, nil
	}
	return nil, errors.New("is not a public key that age takes: age1..., ssh-ed25519, or ssh-rsa of at least 2048 bits")
}

// FindRecipients reads the recipients.txt that governs dir. A line that it
// cannot use is an error, since passing over it would lock somebody out.
func FindRecipients(dir string) (path string, recipients []age.Recipient, err error) {
	path, ok := nearest(dir, "recipients.txt")
	if !ok {
		return "", nil, ErrNoRecipients
	}
	if recipients, err = readRecipients(path); err != nil {
		return "", nil, fmt.Errorf("cannot use %s: %w", path, err)
	}
	return path, recipients, nil
}

func readRecipients(path string) ([]age.Recipient, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := readKeyFile(f)
	if err == nil {
		data, err = ReadAll(text.Decode(bytes.NewReader(data)))
	}
	if err != nil {
		return nil, err
	}
	if bytes.ContainsRune(data, 0) {
		return nil, errors.New("it holds NUL bytes (save it as UTF-8)")
	}
	var recipients []age.Recipient
	for number, line := range keyLines(data) {
		recipient, err := ParseRecipient(line)
		if err != nil {
			return nil, fmt.Errorf("line %d %w", number, err)
		}
		if recipients = append(recipients, recipient); len(recipients) > MaxRecipients {
			return nil, fmt.Errorf("it lists more than %d recipients", MaxRecipients)
		}
	}
	if recipients == nil {
		return nil, errors.New("it lists no recipient (add one public key a line)")
	}
	return recipients, nil
}

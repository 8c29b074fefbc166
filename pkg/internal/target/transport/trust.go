package transport

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/crypto/ssh"

	"github.com/sinter/sinter/pkg/stream"
)

// trust is all that decides on a host's key. One file can accept it, and any can refuse it.
type trust struct {
	known *knownHosts
	// others are the further known_hosts files that ssh reads.
	others          []*knownHosts
	revokedHostKeys string
}

func readTrust(s *stream.SSH) (*trust, error) {
	known, err := readKnownHosts(s.KnownHosts, s)
	if err != nil {
		return nil, err
	}
	t := &trust{known: known, revokedHostKeys: s.RevokedHostKeys}
	for _, path := range s.OtherKnownHosts {
		switch other, err := readKnownHosts(path, s); {
		case err == nil:
			t.others = append(t.others, other)
		case !errors.Is(err, fs.ErrPermission): // ssh too passes over a file that is not for this user
			return nil, err
		}
	}
	return t, nil
}

func (t *trust) files() []*knownHosts { return slices.Concat([]*knownHosts{t.known}, t.others) }

// algorithms follows the first file that knows the host, so that a refusal can say which file that is.
func (t *trust) algorithms() []string {
	for _, file := range t.files() {
		if file.keys != nil || file.authorities != nil {
			return file.algorithms()
		}
	}
	return t.known.algorithms()
}

// check accepts a key that is recorded or certified for the host, and not revoked.
func (t *trust) check(offered ssh.PublicKey) error {
	key := describe(bare(offered))
	switch place, err := t.revocation(offered); {
	case err != nil:
		return Untrusted.errorf("cannot tell whether its host key %s is revoked: cannot read the RevokedHostKeys file %s: %w (repair the file, or the setting)", key, t.revokedHostKeys, err)
	case place != "":
		return Untrusted.errorf("its host key %s is revoked by %s (give the host a new key, and record that one)", key, place)
	}
	_, refusal := t.known.vouch(offered)
	if refusal == nil {
		return nil
	}
	for _, other := range t.others {
		if line, err := other.vouch(offered); err == nil && t.known.keys == nil {
			return Untrusted.errorf("its host key %s is unknown: %s has no line for %s, and the key is recorded only in %s:%d (Sinter trusts one file: give --known-hosts %[4]s, or copy that line)",
				key, t.known.file, t.known.identity(), other.file, line)
		} else if err == nil {
			return Untrusted.errorf("%w; %s:%d has the offered key, and --known-hosts chooses the one file that is trusted", refusal, other.file, line)
		}
	}
	return refusal
}

// revocation returns the place that revokes a key, or "".
func (t *trust) revocation(offered ssh.PublicKey) (string, error) {
	for _, file := range t.files() {
		if line := revokingLine(offered, file.revoked); line != 0 {
			return fmt.Sprintf("%s:%d", file.file, line), nil
		}
	}
	if t.revokedHostKeys == "" {
		return "", nil
	}
	return findRevocation(t.revokedHostKeys, offered)
}

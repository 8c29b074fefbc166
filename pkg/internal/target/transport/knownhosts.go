package transport

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/sinter/sinter/pkg/stream"
)

// knownHosts is what a known_hosts file says about one host.
//
// The library's own reader will not do: it takes a certificate authority's key
// for the host's own, and skips a damaged @revoked line in silence.
type knownHosts struct {
	file string
	// name is what a certificate must be for, and identities are what a line must match.
	name       string
	identities []string

	keys, authorities, revoked []knownKey
	// damaged is a line for this host that could not be read, or 0.
	damaged int
}

type knownKey struct {
	ssh.PublicKey
	line int
}

// readKnownHosts reads the file at path for the host that s describes. A missing file knows no host.
func readKnownHosts(path string, s *stream.SSH) (*knownHosts, error) {
	k := &knownHosts{file: path, name: strings.ToLower(s.Address)}
	if s.HostKeyAlias != "" {
		k.name = strings.ToLower(s.HostKeyAlias)
	}
	if s.Port != 22 {
		k.identities = append(k.identities, fmt.Sprintf("[%s]:%d", k.name, s.Port))
	}
	// OpenSSH records an alias without its port.
	if s.Port == 22 || s.HostKeyAlias != "" {
		k.identities = append(k.identities, k.name)
	}

	index, err := indexOf(path)
	if errors.Is(err, fs.ErrNotExist) {
		return k, nil
	} else if err != nil {
		return nil, Untrusted.errorf("cannot read the known hosts in %s: %w (name a readable known_hosts file with --known-hosts)", path, err)
	}
	for _, line := range index.candidates(k.identities) {
		if err := k.add(line.fields, line.number); err != nil {
			return nil, err
		}
	}
	return k, nil
}

func (k *knownHosts) add(fields []string, line int) error {
	list := &k.keys
	switch fields[0] {
	case "@revoked":
		return k.revoke(fields[1:], line)
	case "@cert-authority":
		list, fields = &k.authorities, fields[1:]
	}
	if len(fields) == 0 || !k.matches(fields[0]) {
		return nil
	}
	if len(fields) >= 3 {
		if key := parseKey(fields[2]); key != nil && key.Type() == fields[1] {
			*list = append(*list, knownKey{key, line})
			return nil
		}
	}
	k.damaged = line
	return nil
}

// revoke refuses the line's key for every host, wherever on the line it stands.
func (k *knownHosts) revoke(fields []string, line int) error {
	for _, field := range fields {
		if key := parseKey(field); key != nil {
			k.revoked = append(k.revoked, knownKey{key, line})
			return nil
		}
	}
	if len(fields) >= 3 && !k.matches(fields[0]) {
		return nil
	}
	return Untrusted.errorf("the @revoked line %s:%d is damaged, so it may be this host's key that is revoked (repair or remove that line)", k.file, line)
}

func parseKey(text string) ssh.PublicKey {
	blob, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil
	}
	key, err := ssh.ParsePublicKey(blob)
	if err != nil {
		return nil
	}
	return key
}

func (k *knownHosts) matches(hosts string) bool {
	return slices.ContainsFunc(k.identities, func(identity string) bool {
		if hashed, ok := strings.CutPrefix(hosts, "|1|"); ok {
			return matchHashed(hashed, identity)
		}
		return matchList(hosts, identity)
	})
}

func matchHashed(hashed, identity string) bool {
	saltText, sum, _ := strings.Cut(hashed, "|")
	salt, err := base64.StdEncoding.DecodeString(saltText)
	mac := hmac.New(sha1.New, salt)
	mac.Write([]byte(identity))
	return err == nil && base64.StdEncoding.EncodeToString(mac.Sum(nil)) == sum
}

func matchList(patterns, identity string) bool {
	matched := false
	for pattern := range strings.SplitSeq(patterns, ",") {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if matchPattern(pattern, identity) {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// matchPattern knows * and ?. Brackets are literal, as in [host]:port.
func matchPattern(pattern, name string) bool {
	if pattern = strings.ToLower(pattern); !strings.ContainsAny(pattern, "*?") {
		return pattern == name
	}
	matched, _ := regexp.MatchString("^"+wildcards.Replace(regexp.QuoteMeta(pattern))+"$", name)
	return matched
}

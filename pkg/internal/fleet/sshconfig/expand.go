package sshconfig

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"os"
	"os/user"
	"regexp"
	"strconv"
	"strings"
)

var token = regexp.MustCompile(`%.|\$\{[^}]*\}`)

// expand fills in the tokens of ssh_config(5) that ssh -G leaves as they are, and makes paths absolute.
func (a *answer) expand(alias string) error {
	fill := func(text string, environment bool) string {
		return token.ReplaceAllStringFunc(text, func(t string) string {
			switch {
			case t[0] == '%':
				return a.token(t, alias)
			case environment:
				return os.Getenv(t[2 : len(t)-1])
			}
			return t
		})
	}
	a.ProxyCommand, a.proxyJump = fill(a.ProxyCommand, false), fill(a.proxyJump, false)

	paths := []*string{&a.KnownHosts}
	for _, list := range [][]string{a.IdentityFiles, a.CertificateFiles} {
		for i := range list {
			list[i] = fill(list[i], true)
			paths = append(paths, &list[i])
		}
	}
	for i := range a.OtherKnownHosts {
		paths = append(paths, &a.OtherKnownHosts[i])
	}
	if a.RevokedHostKeys = fill(a.RevokedHostKeys, true); a.RevokedHostKeys != "" {
		paths = append(paths, &a.RevokedHostKeys)
	}
	if name, ok := strings.CutPrefix(a.IdentityAgent, "$"); ok {
		a.IdentityAgent = cmp.Or(os.Getenv(name), "none")
	}
	switch a.IdentityAgent {
	case "", "none":
	case "SSH_AUTH_SOCK":
		a.IdentityAgent = ""
	default:
		paths = append(paths, &a.IdentityAgent)
	}
	for _, path := range paths {
		var err error
		if *path, err = absolute(*path, accountHome); err != nil {
			return err
		}
	}
	return nil
}

func (a *answer) token(t, alias string) string {
	local, _ := os.Hostname()
	switch t[1] {
	case '%':
		return "%"
	case 'C':
		sum := sha1.Sum([]byte(local + a.Address + strconv.Itoa(a.Port) + a.User))
		return hex.EncodeToString(sum[:])
	case 'd':
		dir, _ := accountHome()
		return dir
	case 'h':
		return a.Address
	case 'i':
		return strconv.Itoa(os.Getuid())
	case 'k':
		return cmp.Or(a.HostKeyAlias, alias)
	case 'L':
		short, _, _ := strings.Cut(local, ".")
		return short
	case 'l':
		return local
	case 'n':
		return alias
	case 'p':
		return strconv.Itoa(a.Port)
	case 'r':
		return a.User
	case 'u':
		if me, err := user.Current(); err == nil {
			return me.Username
		}
	}
	return t
}

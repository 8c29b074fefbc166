// Package sshconfig owns the settings of a connection: what the user said,
// then what the OpenSSH client's configuration says, then the defaults.
package sshconfig

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/sinter/sinter/pkg/stream"
)

// Request is what the user said about a connection. Only Host is required.
// Paths may start with ~, or be relative to the working directory.
type Request struct {
	// Host is an address or an alias, and may start with "user@".
	Host          string
	Port          int
	User          string
	KnownHosts    string
	IdentityFiles []string
}

// Over returns r with its gaps filled from base.
func (r Request) Over(base Request) Request {
	r.Host, r.Port = cmp.Or(r.Host, base.Host), cmp.Or(r.Port, base.Port)
	r.User, r.KnownHosts = cmp.Or(r.User, base.User), cmp.Or(r.KnownHosts, base.KnownHosts)
	if len(r.IdentityFiles) == 0 {
		r.IdentityFiles = base.IdentityFiles
	}
	return r
}

// Check refuses a host or user that ssh could take for an option, or that a
// shell would act on once it is put into a ProxyCommand or a Match exec.
func (r Request) Check() error {
	r = r.split()
	const shell = "'`\"$;&<>|(){}"
	if _, err := netip.ParseAddr(r.Host); err != nil && strings.Contains(r.Host, ":") {
		return fmt.Errorf("%q is not a host name or address: give a port separately", r.Host)
	}
	if r.Host == "" || unfit(r.Host, shell+`\,*?[]/#`) {
		return fmt.Errorf("%q is not a host name or address: name one host", r.Host)
	}
	// A machine account ends in $, and a domain account may hold a backslash.
	if unfit(strings.TrimSuffix(r.User, "$"), shell) || strings.HasSuffix(r.User, `\`) {
		return fmt.Errorf("%q is not a user name", r.User)
	}
	return nil
}

func unfit(word, forbidden string) bool {
	return strings.HasPrefix(word, "-") || strings.ContainsAny(word, forbidden) ||
		strings.ContainsFunc(word, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
}

// split moves the user of "user@host" to its own field, unless that is set,
// and takes an IPv6 address out of its brackets.
func (r Request) split() Request {
	if at := strings.LastIndexByte(r.Host, '@'); at > 0 {
		r.User, r.Host = cmp.Or(r.User, r.Host[:at]), r.Host[at+1:]
	}
	if address, err := netip.ParseAddr(strings.Trim(r.Host, "[]")); err == nil && address.Is6() {
		r.Host = strings.Trim(r.Host, "[]")
	}
	return r
}

// Defaults fills the gaps of a request without asking OpenSSH.
func Defaults(r Request) (*stream.SSH, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	r = r.split()
	return r.settle(stream.SSH{
		Address: r.Host, Port: 22, User: os.Getenv("USER"), KnownHosts: "~/.ssh/known_hosts",
		IdentityFiles: []string{"~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa"},
	})
}

// settle lays the request over inherited settings, and makes their paths absolute.
func (r Request) settle(s stream.SSH) (*stream.SSH, error) {
	s.Port = cmp.Or(r.Port, s.Port)
	if s.User = cmp.Or(r.User, s.User); s.User == "" {
		me, err := user.Current()
		if err != nil {
			return nil, errors.New("cannot tell which user to log in as: USER is not set (give --user)")
		}
		s.User = me.Username
	}
	var err error
	configured := s.KnownHosts
	if s.KnownHosts, err = absolute(cmp.Or(r.KnownHosts, configured), shellHome); err != nil {
		return nil, err
	}
	// Naming another file to trust takes back no revocation in OpenSSH's own.
	if filepath.IsAbs(configured) {
		s.OtherKnownHosts = slices.DeleteFunc(slices.Concat([]string{configured}, s.OtherKnownHosts), func(path string) bool {
			return path == s.KnownHosts || path == os.DevNull
		})
	}
	inherited, paths := len(r.IdentityFiles) == 0, r.IdentityFiles
	if inherited {
		paths = s.IdentityFiles
	}
	s.IdentityFiles = []string{}
	for _, path := range paths {
		if path, err = absolute(path, shellHome); err != nil {
			return nil, err
		}
		// Inherited keys are only candidates. One that the user named stays, to be missed aloud.
		if (!inherited || exists(path) || exists(path+".pub")) && !slices.Contains(s.IdentityFiles, path) {
			s.IdentityFiles = append(s.IdentityFiles, path)
		}
	}
	return &s, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, os.ErrNotExist)
}

// absolute expands ~name and, with home, a bare ~, and resolves a relative path.
func absolute(path string, home func() (string, error)) (string, error) {
	rest, tilde := strings.CutPrefix(path, "~")
	if !tilde {
		return filepath.Abs(path)
	}
	name, rest, _ := strings.Cut(rest, "/")
	if name != "" {
		home = func() (string, error) { return homeOf(user.Lookup(name)) }
	}
	dir, err := home()
	if err != nil {
		return "", fmt.Errorf("cannot expand %s: %w (give an absolute path)", path, err)
	}
	return filepath.Join(dir, rest), nil
}

// shellHome is what ~ means to a shell, and so in options and inventories.
func shellHome() (string, error) {
	if dir := os.Getenv("HOME"); dir != "" {
		return dir, nil
	}
	return accountHome()
}

// accountHome is what ~ means to ssh, which never looks at $HOME.
var accountHome = func() (string, error) { return homeOf(user.Current()) }

func homeOf(account *user.User, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return account.HomeDir, nil
}

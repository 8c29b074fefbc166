package account

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

const passwordDimension, lockedDimension = "password_hash", "locked"

// hashPattern is SHA-512 crypt or yescrypt, after crypt(5).
var hashPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\$6\$(rounds=[0-9]+\$)?[^$:\s[:cntrl:]]{0,16}\$[./0-9A-Za-z]{86}|\$y\$[./0-9A-Za-z]+\$[./0-9A-Za-z]*\$[./0-9A-Za-z]{43})$`)
})

func parseHash(secret []byte) (string, error) {
	hash := strings.TrimSpace(string(secret))
	if !hashPattern().MatchString(hash) {
		return "", errors.New("cannot use password_hash: the secret is not one $6$ or $y$ hash (make one with openssl passwd -6)")
	}
	return hash, nil
}

// lockOf returns the marks that lock a password field. Those that are left
// on an account that never had a password, as in !, !! and !*, are no lock.
func lockOf(field string) string {
	if rest := strings.TrimLeft(field, "!"); rest != "" && rest != "*" {
		return strings.TrimSuffix(field, rest)
	}
	return ""
}

// isLocked takes an account that never had a password for whichever it should be:
// no password opens it, and unlocking it would open it without one.
func isLocked(field string, should bool) bool {
	if should {
		return strings.HasPrefix(field, "!") || field == "*"
	}
	return lockOf(field) != ""
}

// passwordField is what the field should become, given what it is.
func (u user) passwordField(field string) string {
	switch lock := lockOf(field); {
	case u.Locked == nil:
		return lock + u.hash
	case *u.Locked:
		return cmp.Or(lock, "!") + u.hash
	}
	return u.hash
}

func (u user) comparePassword(h *host.State, exists bool, c *kind.Comparison) error {
	if u.hash == "" && u.Locked == nil {
		return nil
	}
	// Asked of a new user too, so that a run without --sudo fails before it adds one.
	field, err := passwords.Get(h, string(u.Name))
	if err != nil || !exists {
		return err
	}
	if u.Locked == nil && lockOf(field) != "" {
		c.Notes = append(c.Notes, "the account is locked, and stays locked")
	}
	if u.Locked != nil && isLocked(field, *u.Locked) != *u.Locked {
		c.Differ(lockedDimension, strconv.FormatBool(!*u.Locked), strconv.FormatBool(*u.Locked))
	}
	if u.hash != "" && field != lockOf(field)+u.hash {
		c.Differ(passwordDimension, "another", "the declared one")
	}
	return nil
}

// setPassword gives the user the declared hash and its lock in one go.
func (u user) setPassword(h *host.State, field string) change.Step {
	name, hash := string(u.Name), u.passwordField(field)
	t := newTool(h, "set the password of "+name, []string{"chpasswd", "--encrypted"}, func(h *host.State) { passwords.Predict(h, name, hash) })
	t.input = name + ":" + hash + "\n"
	return t
}

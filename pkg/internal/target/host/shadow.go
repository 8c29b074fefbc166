package host

import (
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

type passwordAnswer struct {
	hash string
	err  error
}

// Password asks for the password field of a local user.
func (q *Query) Password(user string) { q.system.passwords = append(q.system.passwords, user) }

// Password returns a user's field in /etc/shadow, which must reach no output.
func (s *State) Password(user string) (string, error) {
	if hash, ok := s.predicted.system.passwords[user]; ok {
		return hash, nil
	}
	seen, ok := s.seen.system.passwords[user]
	if !ok {
		s.wanted.Password(user)
		return "", ErrUnobserved
	}
	return seen.hash, seen.err
}

// PredictPassword records a user's password field as it will be.
func (s *State) PredictPassword(user, hash string) { put(&s.predicted.system.passwords, user, hash) }

func (o *Observer) askPasswords(q *systemQuery) []answer {
	seen := &o.state.seen.system
	q.passwords = slices.DeleteFunc(q.passwords, func(name string) bool { _, ok := seen.passwords[name]; return ok })
	if len(q.passwords) == 0 {
		return nil
	}
	names := q.passwords
	return []answer{o.send(shell.Request{Function: "passwords", Args: names}, func(r shell.Reply) error {
		var none passwordAnswer
		if r.Status != 0 || !o.state.Self.Sudo {
			none.err = errors.New("cannot read /etc/shadow: password_hash needs --sudo")
		}
		for _, name := range names {
			put(&seen.passwords, name, none)
		}
		for _, line := range slices.Backward(strings.Split(r.Text(""), "\n")) {
			if name, hash, ok := strings.Cut(line, ":"); ok && none.err == nil {
				seen.passwords[name] = passwordAnswer{hash: hash}
			}
		}
		return nil
	})}
}

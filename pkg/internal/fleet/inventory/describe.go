package inventory

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// secretName matches the names under which people keep what must not be shown.
var secretName = lazy.Regexp(`(?i)pass(w|phrase|[^a-z]|$)|secret|token|vault|credential|(private|api|access)_?key$|(^|_)(pwd?|psk|key)$`)

// Withheld says why a value is never shown.
type Withheld string

// The reasons. A value that may be shown has none.
const (
	WithheldSecret   Withheld = "secret"
	WithheldVault    Withheld = "vault"
	WithheldPassword Withheld = "password"
)

// Shown is a var of a host as a listing may show it. Its Value is null if it is withheld.
type Shown struct {
	Name, From string
	Value      value.Value
	Withheld   Withheld
}

// Describe lists a host's vars in order. It fails if the host's groups disagree on any.
func (inv *Inventory) Describe(host string) ([]Shown, error) {
	var all []Shown
	var problems []error
	for _, name := range inv.VarNames(host) {
		s, err := inv.lookup(host, name)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		shown := Shown{Name: name, From: s.From, Withheld: withheld(s)}
		if shown.Withheld == "" {
			shown.Value = withoutUnsafeTags(s.Value)
		}
		all = append(all, shown)
	}
	return all, errors.Join(problems...)
}

func withheld(s *Setting) Withheld {
	hasPassword := func(v value.Value) bool {
		return source.HasPassword(v.Text) || slices.ContainsFunc(v.Names(), secretName().MatchString)
	}
	switch _, isSecret := s.SecretPath(); {
	case isSecret:
		return WithheldSecret
	case holds(s.Value, vaultTag):
		return WithheldVault
	case secretName().MatchString(s.Name), s.Value.Any(hasPassword):
		return WithheldPassword
	}
	return ""
}

package host

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// details has the names of some facts, joined by spaces, for its key. Its answer is nil on a host that is only imagined.
var details = &Probe[*shell.Reply]{
	Script: facts.Script,
	Batch:  1,
	Request: func(_ *State, keys []string) shell.Request {
		request, _ := facts.Request(strings.Split(keys[0], " "))
		return request
	},
	Parse: func(_ *State, r shell.Reply, keys []string, answer func(string, *shell.Reply, error)) {
		answer(keys[0], &r, nil)
	},
}

// Facts asks for those of the named facts that the greeting does not give.
func (q *Query) Facts(names []string) {
	if _, needed := facts.Request(names); needed {
		details.Ask(q, strings.Join(names, " "))
	}
}

// FactsWith returns the greeting's facts, and the named ones.
func (s *State) FactsWith(names []string) (facts.Facts, error) {
	all := s.Facts
	if _, needed := facts.Request(names); !needed {
		return all, nil
	}
	reply, err := details.Get(s, strings.Join(names, " "))
	switch {
	case err != nil:
	case reply == nil:
		all.Details = facts.UnknownDetails()
	default:
		err = all.Learn(names, *reply)
	}
	return all, err
}

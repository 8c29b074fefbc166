package account

import (
	"fmt"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

type group struct {
	Name name `field:"name,required,identifier" doc:"The local group."`
	kind.Presence
	GID    *int `field:"gid" range:"0,4294967294" doc:"Its number. An existing group with another is a failure."`
	System bool `field:"system,public" doc:"Whether a new group gets a number from the system range."`
}

// Group is the type group.
var Group = kind.Kind{Name: "group", Functions: []string{"group.present", "group.absent"}, New: func(string) kind.Spec { return &group{} }}

func (g *group) Check(value.Value) error { return nil }

func (g *group) Claims() []kind.Claim {
	return []kind.Claim{{Thing: host.Thing{Class: "group", Name: string(g.Name)}}}
}

func (g *group) Observe(q *host.Query) { q.Accounts() }

func (g *group) Bind(kind.Inputs) (kind.Resource, error) { return g, nil }

func (g *group) Compare(h *host.State) (kind.Comparison, error) {
	var c kind.Comparison
	have, err := h.Group(string(g.Name))
	if err != nil {
		return c, err
	}
	if comparePresence(&c, g.Presence, have != nil, "the group "+string(g.Name)) && g.GID != nil && *g.GID != have.GID {
		c.Differ("gid", describeID(have.GID), describeID(*g.GID))
	}
	return c, nil
}

func (g *group) Steps(h *host.State, c kind.Comparison) ([]change.Step, error) {
	have, err := h.Group(string(g.Name))
	switch {
	case err != nil || len(c.Differences) == 0:
		return nil, err
	case have == nil:
		return g.add(h)
	case g.Absent():
		return g.remove(h, have)
	}
	return nil, fmt.Errorf("cannot give the group %s the gid %d: it has %s, and renumbering would orphan its files (correct the recipe, or renumber it yourself)",
		g.Name, *g.GID, describeID(have.GID))
}

func (g *group) add(h *host.State) ([]change.Step, error) {
	name, argv := string(g.Name), []string{"groupadd"}
	if g.GID != nil {
		if other := groupWithID(h, *g.GID); other != nil {
			return nil, fmt.Errorf("cannot add the group %s: the gid %d belongs to %s (choose another)", name, *g.GID, other.Name)
		}
		argv = append(argv, "--gid", strconv.Itoa(*g.GID))
	}
	if g.System {
		argv = append(argv, "--system")
	}
	return []change.Step{newTool(h, "add the group "+name, append(argv, "--", name), func(h *host.State) {
		h.PredictGroup(name, &host.Group{Name: name, GID: chosenID(h, g.GID)})
	})}, nil
}

func (g *group) remove(h *host.State, have *host.Group) ([]change.Step, error) {
	if user := userOfGroup(h, have.GID); user != nil {
		return nil, fmt.Errorf("cannot remove the group %s: it is the primary group of %s (remove or move that user first)", have.Name, user.Name)
	}
	return []change.Step{newTool(h, "remove the group "+have.Name, []string{"groupdel", "--", have.Name}, func(h *host.State) {
		h.PredictGroup(have.Name, nil)
	})}, nil
}

func groupWithID(h *host.State, gid int) *host.Group {
	return first(h.Groups(), func(g *host.Group) bool { return g.GID == gid })
}

// userOfGroup returns a user whose primary group has the id.
func userOfGroup(h *host.State, gid int) *host.User {
	return first(h.Users(), func(u *host.User) bool { return u.GID == gid })
}

func first[T any](accounts []*T, matches func(*T) bool) *T {
	for _, account := range accounts {
		if matches(account) {
			return account
		}
	}
	return nil
}

package account

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

func (u user) Steps(h *host.State, c kind.Comparison) ([]change.Step, error) {
	have, err := h.User(string(u.Name))
	if err != nil || len(c.Differences) == 0 {
		return nil, err
	}
	if u.Absent() {
		return remove(h, *have)
	}
	m, err := u.memberships(h, have)
	switch {
	case err != nil:
		return nil, err
	case c.Differs("uid"):
		return nil, fmt.Errorf("cannot give the user %s the uid %d: it has %s, and renumbering would orphan its files (correct the recipe, or renumber it yourself)",
			u.Name, *u.UID, describeID(have.UID))
	case m.missing != "":
		return nil, fmt.Errorf("cannot put %s in its groups: the group %s %w (add a group resource before this one)", u.Name, m.missing, host.ErrNoAccount)
	case have == nil:
		return u.add(h, m)
	}
	return u.modify(h, *have, m, c)
}

func (u user) add(h *host.State, m memberships) ([]change.Step, error) {
	name, argv := string(u.Name), []string{"useradd"}
	if u.UID != nil {
		if other := first(h.Users(), func(other *host.User) bool { return other.UID == *u.UID }); other != nil {
			return nil, fmt.Errorf("cannot add the user %s: the uid %d belongs to %s (choose another)", name, *u.UID, other.Name)
		}
		argv = append(argv, "--uid", strconv.Itoa(*u.UID))
	}
	primary := string(u.Group)
	if own, _ := h.Group(name); own != nil && primary == "" {
		// Useradd would refuse to create this group a second time.
		primary, m.primary = name, &own.GID
	}
	if primary == "" {
		argv = append(argv, "--user-group")
	}
	argv = slices.Concat(argv, option("--gid", primary), option("--groups", strings.Join(m.joining, ",")),
		option("--shell", string(u.Shell)), option("--home-dir", string(u.Home)))
	if u.Comment != nil {
		argv = append(argv, "--comment", string(*u.Comment))
	}
	if u.System {
		argv = append(argv, "--system")
	}
	var home host.Place
	if u.CreateHome {
		var err error
		if home, err = h.Locate(u.newHome()); err != nil {
			return nil, err
		}
		argv = append(argv, "--create-home")
	} else {
		argv = append(argv, "--no-create-home")
	}
	steps := []change.Step{newTool(h, "add the user "+name, append(argv, "--", name), func(h *host.State) { u.predictAdded(h, m, home) })}
	if u.hash != "" {
		steps = append(steps, u.setPassword(h, ""))
	}
	return steps, nil
}

func (u user) predictAdded(h *host.State, m memberships, home host.Place) {
	added := host.User{Name: string(u.Name), UID: chosenID(h, u.UID), GID: chosenID(h, m.primary), Home: u.newHome(), Shell: string(u.Shell)}
	if u.Comment != nil {
		added.Comment = string(*u.Comment)
	}
	h.PredictUser(added.Name, &added)
	passwords.Predict(h, added.Name, "!")
	if m.primary == nil {
		h.PredictGroup(added.Name, &host.Group{Name: added.Name, GID: added.GID})
	}
	for _, group := range m.joining {
		predictMember(h, added.Name, group, true)
	}
	if !u.CreateHome || home.Exists() || home.Obstacle != nil {
		return
	}
	for _, dir := range home.Missing {
		h.Predict(host.Entry{Path: dir, Type: host.Directory, Metadata: host.Metadata{Mode: 0o755}}, nil)
	}
	// The mode is the host's to choose, in login.defs.
	h.Predict(host.Entry{Path: home.Path, Type: host.Directory, Guessed: true, Metadata: host.Metadata{Mode: 0o700, UID: added.UID, GID: added.GID}}, nil)
}

func (u user) modify(h *host.State, have host.User, m memberships, c kind.Comparison) ([]change.Step, error) {
	var s settings
	if c.Differs("group") {
		s.GID = m.primary
	}
	if c.Differs("groups") {
		s.Member = map[string]bool{}
		for _, name := range slices.Concat(m.joining, m.leaving) {
			s.Member[name] = slices.Contains(m.joining, name)
		}
	}
	if c.Differs("comment") {
		s.Comment = new(string(*u.Comment))
	}
	if c.Differs("shell") {
		s.Shell = new(string(u.Shell))
	}
	if c.Differs("home") {
		s.Home = new(string(u.Home))
	}
	if c.Differs(lockedDimension) && !c.Differs(passwordDimension) {
		s.Locked = u.Locked
	}
	steps, err := s.steps(h, have)
	if err != nil || !c.Differs(passwordDimension) {
		return steps, err
	}
	field, err := passwords.Get(h, have.Name)
	return append(steps, u.setPassword(h, field)), err
}

func remove(h *host.State, have host.User) ([]change.Step, error) {
	switch {
	case have.UID == 0:
		return nil, fmt.Errorf("cannot remove the user %s: it has uid 0, and Sinter never removes root (drop this resource)", have.Name)
	case have.Name == h.Self.Login:
		return nil, fmt.Errorf("cannot remove the user %s: it is the login user of this run (connect as another user)", have.Name)
	}
	return []change.Step{newTool(h, "remove the user "+have.Name, []string{"userdel", "--", have.Name}, func(h *host.State) {
		h.PredictUser(have.Name, nil)
		for _, g := range h.Groups() {
			others := slices.DeleteFunc(slices.Clone(g.Members), func(member string) bool { return member == have.Name })
			if g.Name == have.Name && g.GID == have.GID && len(others) == 0 && userOfGroup(h, g.GID) == nil {
				h.PredictGroup(g.Name, nil) // userdel takes a user's own group with it
			} else if len(others) < len(g.Members) {
				h.PredictGroup(g.Name, &host.Group{Name: g.Name, GID: g.GID, Members: others})
			}
		}
	})}, nil
}

// option is a flag and its value, or nothing without a value.
func option(flag, text string) []string {
	if text == "" {
		return nil
	}
	return []string{flag, text}
}

package account

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// settings are the parts of a user's record that usermod sets. One that is nil is not concerned.
type settings struct {
	Comment *string `json:"comment,omitempty"`
	Shell   *string `json:"shell,omitempty"`
	Home    *string `json:"home,omitempty"`
	GID     *int    `json:"gid,omitempty"`
	// Member says for some groups whether they list the user.
	Member map[string]bool `json:"member,omitempty"`
	Locked *bool           `json:"locked,omitempty"`
}

// current returns what the host has for the settings that s concerns.
func (s settings) current(h *host.State, u host.User) (now settings, err error) {
	now = settings{Comment: ifSet(s.Comment, u.Comment), Shell: ifSet(s.Shell, u.Shell), Home: ifSet(s.Home, u.Home), GID: ifSet(s.GID, u.GID)}
	if s.Member != nil {
		now.Member = map[string]bool{}
	}
	for name := range s.Member {
		g, _ := h.Group(name)
		now.Member[name] = g != nil && slices.Contains(g.Members, u.Name)
	}
	if s.Locked != nil {
		var field string
		field, err = passwords.Get(h, u.Name)
		now.Locked = new(isLocked(field, *s.Locked))
	}
	return now, err
}

func ifSet[T any](concerned *T, v T) *T {
	if concerned == nil {
		return nil
	}
	return &v
}

// steps give the user the settings. A lock is left out if it would change nothing.
func (s settings) steps(h *host.State, u host.User) ([]change.Step, error) {
	before, err := s.current(h, u)
	if err != nil {
		return nil, err
	}
	var steps []change.Step
	usermod := func(was, left settings, options []string, predict func(*host.State)) {
		t := newTool(h, "change the user "+u.Name, slices.Concat([]string{"usermod"}, options, []string{"--", u.Name}), predict)
		t.undo = &userUndo{Name: u.Name, Old: was, New: left}
		steps = append(steps, t)
	}
	record, was := s, before
	record.Locked, was.Locked = nil, nil
	if options := record.options(h, u.Name); options != nil {
		usermod(was, record, options, func(h *host.State) { record.predict(h, u) })
	}
	if s.Locked == nil || *s.Locked == *before.Locked {
		return steps, nil
	}
	field, _ := passwords.Get(h, u.Name)
	option, times, after := "--lock", 1, "!"+field
	if !*s.Locked {
		// Each run takes away one mark.
		option, times, after = "--unlock", len(lockOf(field)), strings.TrimLeft(field, "!")
	}
	for range times {
		usermod(settings{Locked: before.Locked}, settings{Locked: s.Locked}, []string{option}, func(h *host.State) { passwords.Predict(h, u.Name, after) })
	}
	return steps, nil
}

func (s settings) options(h *host.State, user string) (options []string) {
	for _, o := range []struct {
		flag string
		text *string
	}{{"--comment", s.Comment}, {"--shell", s.Shell}, {"--home", s.Home}} {
		if o.text != nil {
			options = append(options, o.flag, *o.text)
		}
	}
	if s.GID != nil {
		options = append(options, "--gid", strconv.Itoa(*s.GID))
	}
	if s.Member == nil {
		return options
	}
	// Usermod takes a user out of a group only by being given all the others.
	leaving := slices.Contains(slices.Collect(maps.Values(s.Member)), false)
	var groups []string
	for _, g := range h.Groups() {
		if member, concerned := s.Member[g.Name]; member || leaving && !concerned && slices.Contains(g.Members, user) {
			groups = append(groups, g.Name)
		}
	}
	if !leaving {
		options = append(options, "--append")
	}
	return append(options, "--groups", strings.Join(groups, ","))
}

func (s settings) predict(h *host.State, u host.User) {
	u.Comment, u.Shell, u.Home, u.GID = *cmp.Or(s.Comment, &u.Comment), *cmp.Or(s.Shell, &u.Shell), *cmp.Or(s.Home, &u.Home), *cmp.Or(s.GID, &u.GID)
	h.PredictUser(u.Name, &u)
	for name, member := range s.Member {
		predictMember(h, u.Name, name, member)
	}
}

func predictMember(h *host.State, user, group string, member bool) {
	g, _ := h.Group(group)
	if g == nil {
		return
	}
	members := slices.DeleteFunc(slices.Clone(g.Members), func(name string) bool { return name == user })
	if member {
		members = append(members, user)
	}
	h.PredictGroup(group, &host.Group{Name: group, GID: g.GID, Members: members})
}

// userUndo is the [change.Undo] of a usermod.
type userUndo struct {
	Name string   `json:"name"`
	Old  settings `json:"old"`
	New  settings `json:"new"`
}

func (u *userUndo) Traits() change.UndoTraits {
	return change.UndoTraits{Name: "usermod", Thing: host.Thing{Class: "user", Name: u.Name}}
}

func (u *userUndo) Observe(q *host.Query, _ change.Revert) {
	if q.Accounts(); u.Old.Locked != nil {
		passwords.Ask(q, u.Name)
	}
}

func (u *userUndo) Reverse(h *host.State, r change.Revert) (reversal change.Reversal, err error) {
	have, err := h.User(u.Name)
	if err != nil {
		return reversal, err
	}
	if have == nil {
		return reversal, fmt.Errorf("cannot revert the user %s: it no longer exists", u.Name)
	}
	now, err := u.Old.current(h, *have)
	if err != nil || reflect.DeepEqual(now, u.Old) {
		return reversal, err
	}
	if !reflect.DeepEqual(now, u.New) && !r.Force {
		return reversal, fmt.Errorf("cannot revert the user %s: %w (revert --force restores over the change)", u.Name, change.ErrChangedSince)
	}
	reversal.Did = "restored the settings of the user " + u.Name
	reversal.Steps, err = u.Old.steps(h, *have)
	return reversal, err
}

// Package cron owns the type cron: one job, in a file of its own in /etc/cron.d.
package cron

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is the type cron.
var Kind = kind.Kind{Name: "cron", New: func(string) kind.Spec { return &spec{} }}

type spec struct {
	Name     name                `field:"name,required,identifier" doc:"The name of its file in /etc/cron.d."`
	Schedule schedule            `field:"schedule,public" doc:"Minute, hour, day of the month, month and day of the week, or a word such as @daily."`
	Command  command             `field:"command,secret" doc:"One line for /bin/sh. A percent sign is only that."`
	User     user                `field:"user,public" doc:"The account that runs it. The default is root."`
	Env      map[string]envValue `field:"env" doc:"Variables for the job, such as PATH or MAILTO."`
	kind.Presence
}

func (s *spec) Check(with value.Value) error {
	problems := []error{s.Needs(with, "a cron job", "schedule", "command")}
	env, _ := with.Get("env")
	for _, f := range env.Fields {
		if !kind.IsEnvName(f.Name) {
			problems = append(problems, diag.Errorf(cmp.Or(f.At, env.At), "a name in env must be letters, digits and _, with no digit first"))
		}
	}
	return errors.Join(problems...)
}

func (s *spec) account() string { return string(cmp.Or(s.User, "root")) }

// file belongs to root and is writable by nobody else, or cron ignores it.
func (s *spec) file(mode kind.Mode) file.Managed {
	text := "# Managed by Sinter\n"
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		text += name + "=" + string(s.Env[name]) + "\n"
	}
	text += fmt.Sprintf("%s %s %s\n", s.Schedule, s.account(), s.Command)
	return file.Managed{Path: "/etc/cron.d/" + string(s.Name), Absent: s.Absent(), Owner: "0", Group: "0", Mode: &mode, Content: change.Bytes([]byte(text))}
}

func (s *spec) Claims() []kind.Claim { return []kind.Claim{kind.PathClaim(s.file(0).Path, host.File)} }

func (s *spec) Observe(q *host.Query) {
	s.file(0).Observe(q)
	q.Owner(s.account())
}

func (s *spec) Bind(in kind.Inputs) (kind.Resource, error) {
	if in.Sensitive() {
		return job{s.file(0o600), s.account()}, nil
	}
	return job{s.file(0o644), s.account()}, nil
}

// job is the file, which cron ignores unless its account exists.
type job struct {
	file.Managed
	account string
}

func (j job) Compare(s *host.State) (kind.Comparison, error) {
	c, err := j.Managed.Compare(s)
	if err != nil || j.Absent {
		return c, err
	}
	if _, err = s.UserID(j.account); errors.Is(err, host.ErrNoAccount) {
		c.Differ("user", "no such account", j.account)
		return c, nil
	}
	return c, err
}

func (j job) Steps(s *host.State, c kind.Comparison) ([]change.Step, error) {
	if _, err := s.UserID(j.account); err != nil && !j.Absent {
		return nil, fmt.Errorf("cannot write %s: %w", j.Path, err)
	}
	if place, err := s.Locate(j.Path); err == nil && len(place.Missing) > 0 && !j.Absent {
		return nil, host.Public(fmt.Errorf("cannot write %s: its directory does not exist (add a package resource for cron or cronie before this one)", j.Path))
	}
	return j.Managed.Steps(s, c)
}

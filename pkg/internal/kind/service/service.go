// Package service owns the service type, and the service functions of state
// files: whether a systemd unit runs, and whether it starts at boot.
package service

import (
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

const (
	running = "running"
	stopped = "stopped"
)

type spec struct {
	Name    systemd.UnitName `field:"name,required,identifier" doc:"The unit. Without a type, it is a .service."`
	State   string           `field:"state,public" enum:"running,stopped" doc:"Whether it runs. Unset leaves that alone."`
	Enabled *bool            `field:"enabled,public" doc:"Whether it starts at boot. Unset leaves that alone."`
	Masked  *bool            `field:"masked,public" doc:"Whether nothing can start it. Unset leaves that alone."`

	// function is that of a state file, or "" in a recipe.
	function string
}

// Kind is the type service.
var Kind = kind.Kind{
	Name: "service", Functions: []string{"service.running", "service.dead", "service.enabled"},
	New:     func(function string) kind.Spec { return &spec{function: function} },
	NewUndo: func() change.Undo { return new(systemd.JobUndo) },
}

func (s *spec) Check(with value.Value) error {
	switch {
	case !with.Has("state") && !with.Has("enabled") && !with.Has("masked"):
		return diag.Errorf(with.At, "a service needs state, enabled or masked: add one")
	case s.Masked != nil && *s.Masked && (s.State == running || s.Enabled != nil && *s.Enabled):
		return diag.Errorf(with.At, "a masked service can be neither running nor enabled: remove one of them")
	}
	return nil
}

// Claims are shared, since several resources may name one service.
func (s *spec) Claims() []kind.Claim {
	claims := []kind.Claim{{Thing: systemd.Thing(s.Unit()), Hold: kind.Shared}}
	if s.Masked != nil && *s.Masked {
		claims = append(claims, kind.NamedPath("/etc/systemd/system/"+s.Name.Full()))
	}
	return claims
}

func (s *spec) Handler(action string, sensitive bool) kind.Handler {
	return Handler(s.Unit(), action, sensitive)
}

func (s *spec) Restartable() bool { return s.function == "" || s.function == "service.running" }

func (s *spec) Unit() string { return s.Name.Full() }

func (s *spec) Observe(q *host.Query) {
	if systemd.Units.Ask(q, s.Unit()); s.Enabled != nil {
		systemd.AskBoot(q, s.Unit())
	}
}

func (s *spec) Bind(in kind.Inputs) (kind.Resource, error) {
	return service{spec: s, sensitive: in.Sensitive()}, nil
}

type service struct {
	*spec
	sensitive bool
	// due is the restart or the reload that a change elsewhere calls for.
	due string
}

func (s service) Stopped() (_, declared bool) { return s.State == stopped, s.State != "" }

func (s service) Due(action string) kind.Resource {
	s.due = action
	return s
}

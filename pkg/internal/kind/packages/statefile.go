package packages

import (
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// stateSpec is the package of a state file.
type stateSpec struct {
	Name  name   `field:"name,required,identifier" doc:"The exact name. An architecture follows a colon for apt, and a dot for dnf."`
	State string `field:"state,required,public" enum:"present,absent" doc:"Whether it should be installed."`
	common
	Refresh bool `field:"refresh,public" doc:"Whether to refresh the package lists before the change."`
}

func (s *stateSpec) spec() *spec { return &spec{Name: s.Name, State: s.State, common: s.common} }

func (s *stateSpec) Check(with value.Value) error { return s.spec().Check(with) }
func (s *stateSpec) Claims() []kind.Claim         { return s.spec().Claims() }
func (s *stateSpec) Observe(q *host.Query)        { s.spec().Observe(q) }
func (s *stateSpec) ObserveDoubt(q *host.Query)   { s.spec().ObserveDoubt(q) }

func (s *stateSpec) Bind(in kind.Inputs) (kind.Resource, error) {
	env, err := in.Env(s.Env)
	return resource{spec: s.spec(), env: env, refreshFirst: s.Refresh}, err
}

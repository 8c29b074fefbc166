package model

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/service"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// BindHandler evaluates a handler for this host. Even if that fails, it says what the handler is owed as.
func (r *Run) BindHandler(h *Handler) (service.Handler, error) {
	unprepared := r.prepareAll(h.user.scope, value.ListOf(h.check, h.verify), false, false)
	bound, err := h.bind(r.env.of(h.user))
	for _, program := range []*kind.Program{bound.Check, bound.Verify} {
		if program != nil && h.Sensitive {
			for _, arg := range program.Args {
				r.learn(string(arg))
			}
		}
	}
	return bound, cmp.Or(unprepared, err)
}

func (h *Handler) bind(scope expr.Scope) (service.Handler, error) {
	check, checkErr := probe("check", h.check, scope)
	verify, verifyErr := probe("verify", h.verify, scope)
	return service.Handler{Service: h.Service, Action: h.Action, Sensitive: h.Sensitive, Check: check, Verify: verify}, errors.Join(checkErr, verifyErr)
}

func probe(name string, written value.Value, scope expr.Scope) (program *kind.Program, err error) {
	if written.Kind == value.Null {
		return nil, nil
	}
	v, err := interpolate(field.Member{}, written, scope)
	if err == nil {
		err = field.Decode(name, v, &program)
	}
	return program, err
}

// declareHandler checks a handler and adds it. A unit that is null has been reported already.
func (c *compiler) declareHandler(h *Handler, unit value.Value) {
	var problems []error
	name := strings.TrimPrefix(h.ID, h.user.scope.address.ID(""))
	if first, taken := c.handlers[h.ID]; taken {
		problems = append(problems, fmt.Errorf("the handler id %q is used twice%s: rename one", name, also(first.user.at)))
	}
	if name == "" {
		problems = append(problems, errors.New("a handler's id is empty: give it a name"))
	}
	if unit.Kind != value.Null {
		problems = append(problems, field.Decode("service", unit, new(systemd.UnitName)))
	}
	user := *h.user
	err := errors.Join(c.checkNames(&user, field.Member{Name: "check"}, h.check), c.checkNames(&user, field.Member{Name: "verify"}, h.verify))
	h.Service = unit.Text
	h.Sensitive = h.Sensitive || user.Sensitive || h.check.HasSensitive() || h.verify.HasSensitive()
	h.check.Sensitive, h.verify.Sensitive = h.Sensitive, h.Sensitive
	if err == nil {
		_, err = h.bind(c.static.of(h.user))
	}
	c.reportIn(h.user.scope, about(h.user.at, fmt.Sprintf("handler %q", h.ID), errors.Join(append(problems, err)...)))
	c.handlers[h.ID] = h
	c.program.Handlers = append(c.program.Handlers, h)
}

// checkAction is for the stream. In a recipe, decoding the handler does the same.
func checkAction(action string) error {
	if action == systemd.Restart || action == systemd.Reload {
		return nil
	}
	return diag.Errorf(diag.Position{}, "action cannot be %q (use restart or reload)", action)
}

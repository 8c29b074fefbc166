package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/stream"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/service"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// commandType is the type of a handler's command, and the action of that handler.
const commandType = "command"

// BindHandler evaluates a handler for this host. Even if that fails, it says what the handler is owed as.
func (r *Run) BindHandler(h *Handler) (kind.Handler, error) {
	unprepared := r.prepareAll(h.user.scope, value.ListOf(h.check, h.verify), false, false)
	bound := kind.Handler{Type: commandType, Action: commandType, Sensitive: h.Sensitive}
	var commandErr, err error
	if h.Action == commandType {
		var command Bound
		command, commandErr = r.Bind(h.user)
		bound.Resource = command.Resource
	} else {
		bound = service.Handler(h.Service, h.Action, h.Sensitive)
	}
	bound.Check, bound.Verify, err = h.probes(r.env.of(h.user))
	for _, program := range []*kind.Program{bound.Check, bound.Verify} {
		if program != nil && h.Sensitive {
			for _, arg := range program.Args {
				r.learn(string(arg))
			}
		}
	}
	return bound, cmp.Or(unprepared, commandErr, err)
}

// Retry is nil unless the handler is to be tried again if it fails.
func (h *Handler) Retry() *stream.Retry { return h.user.Retry }

// AllNodes returns the program's nodes, and the commands of its handlers.
func (p *Program) AllNodes() []*Node {
	all := slices.Clip(p.Nodes)
	for _, h := range p.Handlers {
		if h.Action == commandType {
			all = append(all, h.user)
		}
	}
	return all
}

func (c *compiler) commandDrafts() (drafts []*draft) {
	for _, h := range c.program.Handlers {
		if command := c.commands[h]; command != nil {
			drafts = append(drafts, command)
		}
	}
	return drafts
}

// checkCommands checks the handlers' commands as those of resources are.
func (c *compiler) checkCommands() {
	for _, h := range slices.Concat(c.program.Handlers, c.skippedHandlers) {
		command := c.commands[h]
		if command == nil {
			continue
		}
		command.Sensitive, command.isHandler = command.Sensitive || h.Sensitive, true
		err := errors.New("a handler's command has no register, since nothing runs after it")
		if !command.with.Has("register") {
			err = c.check(command)
		}
		h.Sensitive = command.Sensitive
		c.reportIn(command.scope, about(command.at, fmt.Sprintf("handler %q", h.ID), err))
	}
}

func (h *Handler) probes(scope expr.Scope) (check, verify *kind.Program, _ error) {
	check, checkErr := probe("check", h.check, scope)
	verify, verifyErr := probe("verify", h.verify, scope)
	return check, verify, errors.Join(checkErr, verifyErr)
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
		_, _, err = h.probes(c.static.of(h.user))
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
	return diag.Errorf(diag.Position{}, "action cannot be %q (use restart or reload, or command without a service)", action)
}

package resolver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/stream"
)

// checkInputs fails if a required input has no value on some selected host.
func (o *overrides) checkInputs(w *work, f *fleet) error {
	var problems []error
	for i, p := range w.parts {
		if p.declared == nil {
			continue
		}
		for _, input := range p.declared.Missing() {
			if _, set := o.flags[input.Name]; !set {
				problems = append(problems, o.checkInput(input, f.selected[i]))
			}
		}
	}
	return errors.Join(problems...)
}

func (o *overrides) checkInput(input model.Var, hosts []string) error {
	const maxNamed = 10
	var lacking []string
	similar := ""
	for _, host := range hosts {
		if o.inventory != nil {
			// An error is reported when the host's vars are worked out.
			if setting, err := o.inventory.Var(host, input.Name, input.Sensitive); setting != nil || err != nil {
				continue
			}
			if similar == "" {
				if name, near := diag.Nearest(input.Name, o.inventory.VarNames(host)); near {
					similar = fmt.Sprintf(" (the inventory gives %s a var %q: is that meant?)", host, name)
				}
			}
		}
		lacking = append(lacking, host)
	}
	if more := len(lacking) - maxNamed; more > 0 {
		lacking = append(lacking[:maxNamed], fmt.Sprintf("and %d more", more))
	} else if lacking == nil {
		return nil
	}
	advice := "give --var " + input.Name + "=VALUE, set it in an inventory, or declare a default"
	if input.Sensitive {
		advice = "set it in an inventory, or declare a default such as {secret: FILE}"
	}
	return diag.Errorf(input.At, "the input %s has no value for %s: %s%s", input.Describe(), strings.Join(lacking, ", "), advice, similar)
}

// computes reports whether any recipe has a computed var of that name.
func (w *work) computes(name string) bool {
	return slices.ContainsFunc(w.parts, func(p *part) bool {
		return slices.ContainsFunc(p.recipe.Computed, func(v model.Var) bool { return v.Name == name })
	})
}

// ignored warns of each computed var that the inventory sets for a host, which it may be doing for another recipe.
func (o *overrides) ignored(recipe *model.Recipe, host string) (warnings []diag.Problem) {
	for _, v := range recipe.Computed {
		if o.inventory == nil {
			break
		}
		if setting, _ := o.inventory.Var(host, v.Name, true); setting != nil {
			warnings = append(warnings, diag.Problem{At: v.At, Message: fmt.Sprintf("the inventory's var %q is ignored, because a computed var cannot be overridden: set the vars that it is computed from", v.Name)})
		}
	}
	return warnings
}

// warn emits the warnings that have not been given yet.
func (p *part) warn(warnings []diag.Problem, emit Emit) error {
	for _, w := range warnings {
		if p.warned[w] {
			continue
		}
		p.warned[w] = true
		if err := emit(stream.Warning{Message: w.Message, File: w.At.File, Line: w.At.Line, Column: w.At.Column}); err != nil {
			return err
		}
	}
	return nil
}

package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// warn notes, once, something that deserves a look and stops nothing.
func (c *compiler) warn(at diag.Position, format string, args ...any) {
	warning := diag.Problem{At: at, Message: fmt.Sprintf(format, args...)}
	if len(c.warnings) < diag.MaxProblems && !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}

var unexpanded = lazy.Regexp(`\{\{\s*vars\.[^{}]*\}\}`)

// checkExpanded warns if a path holds {{ vars.NAME }} from a plain var, in which that is only text.
func (c *compiler) checkExpanded(s *scope, path value.Value) {
	if !strings.Contains(path.Text, "{{") {
		return
	}
	for _, found := range unexpanded().FindAllString(path.Text, -1) {
		for outer := range s.outward {
			for _, v := range outer.named(expr.Reference{Root: "vars"}) {
				if v.expression.Kind != value.Null || !v.value().Any(func(part value.Value) bool { return strings.Contains(part.Text, found) }) {
					continue
				}
				c.warn(cmp.Or(v.value().At, v.at), "the var %q holds {{ vars.… }}, which in a var is only text, and it reaches a path on the target as it stands: move the var under computed", v.name)
			}
		}
	}
}

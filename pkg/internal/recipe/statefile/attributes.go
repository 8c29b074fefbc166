package statefile

import (
	"errors"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/recipe"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

var attributeNames = []string{"onlyif", "unless", "order", "retry", "failhard", "names"}

func readAttributes(s *state) (stream.State, error) {
	attributes := stream.State{Function: s.function}
	var problems []error
	for _, p := range s.parameters.Fields {
		if p.Value.Kind == value.Null {
			continue
		}
		var err error
		switch p.Name {
		case "onlyif":
			attributes.OnlyIf, err = readConditions(p.Name, p.Value)
		case "unless":
			attributes.Unless, err = readConditions(p.Name, p.Value)
		case "order":
			attributes.Order, err = readOrder(p.Value)
		case "retry":
			attributes.Retry, err = recipe.ReadRetry(p.Value)
		case "failhard":
			err = field.Decode(p.Name, p.Value, &attributes.FailHard)
		}
		problems = append(problems, err)
	}
	return attributes, errors.Join(problems...)
}

// oneOrMore lets a list of one be written without its brackets.
func oneOrMore(v value.Value) []value.Value {
	if v.Kind == value.List || v.Kind == value.Null {
		return v.Items
	}
	return []value.Value{v}
}

func readConditions(name string, v value.Value) ([]string, error) {
	var scripts []string
	for _, item := range oneOrMore(v) {
		if strings.TrimSpace(item.Text) == "" || strings.Contains(item.Text, "\x00") {
			return nil, diag.Errorf(item.At, "%s must be a shell command or a list of them, not %s", name, item.Describe())
		}
		scripts = append(scripts, shellText(item).Text)
	}
	return scripts, nil
}

func readOrder(v value.Value) (string, error) {
	if n, err := strconv.Atoi(v.Text); err == nil {
		return strconv.Itoa(n), nil
	}
	if v.Text != "first" && v.Text != "last" {
		return "", diag.Errorf(v.At, "order must be a whole number, first or last, not %s", v.Describe())
	}
	return v.Text, nil
}

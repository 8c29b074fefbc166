package statefile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

var (
	functionWord  = lazy.Regexp(`^[a-z_]+\.[a-z_]+$`)
	parameterWord = lazy.Regexp(`(?s)^([a-z_]+)=(.*)$`)
)

// IsFunction reports whether word looks like module.function, and not like a file.
func IsFunction(word string) bool { return functionWord().MatchString(word) && !hasFileEnding(word) }

// ApplyFile is the ad hoc function that runs a file.
const ApplyFile = "state.apply"

// IsKnownFunction reports whether word is one of the ad hoc functions, or a misspelling of one.
func IsKnownFunction(word string) bool {
	_, near := diag.Nearest(word, append([]string{ApplyFile}, functionNames...))
	return near && IsFunction(word)
}

// AdHoc makes a recipe of one state from the words NAME and key=value.
func AdHoc(function string, words []string, root Root) (*model.Recipe, error) {
	if err := checkFunction(function, diag.Position{}); err != nil {
		return nil, err
	}
	parameters := value.MapOf()
	for _, word := range words {
		p, err := parseWord(word)
		switch _, repeated := parameters.Get(p.Name); {
		case err != nil:
			return nil, err
		case repeated && p.Name == "name":
			return nil, fmt.Errorf("%s takes one NAME: quote one that has spaces, or give several as names=a,b", function)
		case repeated:
			return nil, fmt.Errorf("%s is given twice: remove one", p.Name)
		}
		parameters.Fields = append(parameters.Fields, p)
	}
	id := adHocID(parameters)
	if id == "" {
		return nil, fmt.Errorf("%s needs a NAME after it", function)
	}
	l := newLoader(function, function, root)
	l.add("", &state{id: id, function: function, parameters: parameters})
	loaded := l.finish()
	if loaded.Problems != nil {
		return nil, loaded.Problems
	}
	return loaded, nil
}

func adHocID(parameters value.Value) string {
	for _, key := range []string{"name", "command", "names", "pkgs"} {
		if v, ok := parameters.Get(key); ok && v.Kind == value.List {
			return key
		} else if ok {
			return v.Text
		}
	}
	return ""
}

// parseWord keeps a value as it was typed, unless its parameter takes a list or a map.
func parseWord(word string) (value.Field, error) {
	parts := parameterWord().FindStringSubmatch(word)
	if parts == nil {
		return value.Field{Name: "name", Value: value.Text(word)}, nil
	}
	p, typed := value.Field{Name: parts[1], Value: value.Text(parts[2])}, parts[2]
	isYAML := strings.HasPrefix(typed, "[") || strings.HasPrefix(typed, "{")
	var err error
	switch p.Name {
	case "test":
		err = errors.New("test= is not a parameter: use --test to plan")
	case "names", "pkgs", "groups":
		if !isYAML {
			p.Value = value.ListOf()
			for name := range strings.SplitSeq(typed, ",") {
				p.Value.Items = append(p.Value.Items, value.Text(strings.TrimSpace(name)))
			}
		}
		fallthrough
	case "env", "context", "retry":
		if isYAML {
			p.Value, err = document.Parse(p.Name+"=", []byte(typed))
		}
	}
	return p, err
}

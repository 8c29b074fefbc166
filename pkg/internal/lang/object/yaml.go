package object

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

// The plain scalars that YAML 1.1, which Ansible speaks, does not read as text.
var (
	yamlInteger = pattern(`^[-+]?(0b[01_]+|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*|0x[0-9a-fA-F_]+)$`)
	yamlFloat   = pattern(`^([-+]?[0-9][0-9_]*\.[0-9_]*([eE][-+][0-9]+)?|\.[0-9][0-9_]*([eE][-+][0-9]+)?|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*)$`)
	yamlDate    = pattern(`^\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)$`)
	yamlWords   = sync.OnceValue(func() map[string]Value {
		words := map[string]Value{"": None}
		for spellings, v := range map[string]Value{
			"~ null Null NULL":                       None,
			"yes Yes YES true True TRUE on On ON":    Boolean(true),
			"no No NO false False FALSE off Off OFF": Boolean(false),
			".inf .Inf .INF +.inf +.Inf +.INF":       Real(math.Inf(1)),
			"-.inf -.Inf -.INF":                      Real(math.Inf(-1)),
			".nan .NaN .NAN":                         Real(math.NaN()),
		} {
			for word := range strings.FieldsSeq(spellings) {
				words[word] = v
			}
		}
		return words
	})
)

// pattern compiles on first use, so that a run that needs none starts sooner.
var pattern = lazy.Regexp

// IsYAMLText reports whether YAML 1.1 reads a scalar with no quotes as text.
func IsYAMLText(plain string) bool {
	if _, ok := yamlWords()[plain]; ok || plain == "<<" || plain == "=" {
		return false
	}
	return !strings.Contains("+-.0123456789", plain[:1]) ||
		!yamlInteger().MatchString(plain) && !yamlFloat().MatchString(plain) && !yamlDate().MatchString(plain)
}

// ResolveYAML returns what YAML 1.1 reads a scalar with no quotes as.
func ResolveYAML(plain string) Value {
	if IsYAMLText(plain) {
		return Text(plain)
	}
	if v, ok := yamlWords()[plain]; ok {
		return v
	}
	digits := strings.ReplaceAll(plain, "_", "")
	if n, ok := ParseWhole(digits, 0); ok {
		return Whole(n)
	}
	if f, err := strconv.ParseFloat(digits, 64); err == nil && yamlFloat().MatchString(plain) {
		return Real(f)
	}
	Fail("Ansible's YAML reads a value here as a date, or as a number in base 60 (put it in quotes)")
	return None
}

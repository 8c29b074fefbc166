package builtin

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var versionTests = []definition{{"version version_compare", "version operator? strict? version_type?", deciding(compareVersions)}}

var versionOperators = map[string]string{"eq": "==", "=": "==", "ne": "!=", "<>": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}

func compareVersions(c *call) bool {
	operator := c.oneOf(1, "==", "!=", "<", "<=", ">", ">=", "eq", "ne", "lt", "le", "gt", "ge", "=", "<>")
	if symbol, ok := versionOperators[operator]; ok {
		operator = symbol
	}
	if c.given(2) && c.given(3) {
		c.fail("takes strict or version_type, not both")
	}
	scheme := "loose"
	if c.given(3) {
		scheme = c.oneOf(3, "loose", "strict", "semver", "semantic")
	} else if c.flag(2, false) {
		scheme = "strict"
	}
	order := c.Order(c.version(c.in, scheme), c.version(c.args[0], scheme))
	return c.Compare(object.Integer(order), operator, object.Integer(0))
}

var (
	looseParts    = pattern(`\d+|[a-z]+|[^\da-z.]+`)
	strictVersion = pattern(`^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?$`)
	semantic      = pattern(`^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(?:-(` + prerelease + `(?:\.` + prerelease + `)*))?(?:\+[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*)?$`)
)

const prerelease = `(?:0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*)`

// version returns a list that compares as the version does.
func (c *call) version(v object.Value, scheme string) object.Value {
	text, key := c.Str(v), &object.Items{}
	if c.Spend(len(text) + 20); !c.Truth(v) || !object.IsASCII(text) {
		c.fail("needs two versions in ASCII that are not empty")
	}
	if scheme == "loose" {
		for _, part := range looseParts().FindAllString(text, -1) {
			key.Append(versionPart(part))
		}
		return key.Value()
	}
	m := semantic().FindStringSubmatch(text)
	if scheme == "strict" {
		m = strictVersion().FindStringSubmatch(text)
	}
	if m == nil {
		c.fail("finds that %s is no %s version", c.Show(text), scheme)
	}
	// A release comes after its prereleases, and in those a number comes before a word.
	key.Append(versionPart(m[1]), versionPart(m[2]), versionPart("0"+m[3]), object.Boolean(m[4] == ""))
	for part := range strings.SplitSeq(strings.Join(m[4:], "."), ".") {
		key.Append(object.Boolean(versionPart(part).Kind == object.String), versionPart(part))
	}
	return key.Value()
}

func versionPart(text string) object.Value {
	if text == "" || strings.Trim(text, "0123456789") != "" {
		return object.Text(text)
	}
	n, _ := object.ParseWhole(text, 10)
	return object.Whole(n)
}

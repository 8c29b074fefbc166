package builtin

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Python's patterns run on RE2, which takes linear time. Where the two read one pattern
// differently it is rewritten, and where that cannot be done it is refused.

// matcher is a compiled pattern.
type matcher struct {
	*regexp.Regexp
	// anyLine is the pattern with each $ taken for the end of any line. It is nil if there is no such $.
	anyLine *regexp.Regexp
	// hasBoundary says that there is a \b, which RE2 has for ASCII only.
	hasBoundary bool
	// steps is the cost of a hundred bytes of text.
	steps int
}

// compiled keeps the patterns of a run, up to a number that real templates never reach.
var compiled = struct {
	sync.Mutex
	patterns map[string]*regexp.Regexp
}{patterns: map[string]*regexp.Regexp{}}

func (c *call) compileRE2(source string, longest bool) *regexp.Regexp {
	const maxKept = 1000
	key := fmt.Sprint(longest) + source
	compiled.Lock()
	defer compiled.Unlock()
	if re := compiled.patterns[key]; re != nil {
		return re
	}
	re, err := regexp.Compile(source)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		c.fail("cannot read its pattern: %s", fault.Code) // the rest of the message quotes the pattern
	}
	if tree, _ := syntax.Parse(source, syntax.Perl); repeatsEmptyGroup(tree) {
		c.fail("cannot repeat a group that may match nothing, as in (a*)*: Python and RE2 differ on it")
	}
	if longest {
		re.Longest()
	}
	if len(compiled.patterns) == maxKept {
		clear(compiled.patterns)
	}
	compiled.patterns[key] = re
	return re
}

func repeatsEmptyGroup(re *syntax.Regexp) bool {
	repeated := re.Op == syntax.OpStar || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat && re.Max != 1
	return slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return repeated && mayBeEmpty(sub) || repeatsEmptyGroup(sub) })
}

func mayBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpStar, syntax.OpQuest:
		return true
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	}
	return re.Op == syntax.OpRepeat && re.Min == 0 || !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !mayBeEmpty(sub) })
}

// compile reads a pattern, and puts it between before and after, which are in RE2's own syntax.
func (c *call) compile(source string, ignoreCase, multiline bool, before, after string) matcher {
	const maxBytes = 1 << 16
	if len(source) > maxBytes {
		c.fail("is given a pattern past the limit of %d KiB", maxBytes>>10)
	}
	c.Spend(20 + len(source))
	flags := ""
	if ignoreCase {
		flags += "(?i)"
	}
	if multiline {
		flags += "(?m)"
	}
	t := translation{call: c, rest: source}
	parts := t.run()
	re := func(dollar string) *regexp.Regexp {
		return c.compileRE2(flags+before+"(?:"+strings.Join(parts, dollar)+")"+after, false)
	}
	m := matcher{Regexp: re("$"), hasBoundary: t.hasBoundary, steps: 25 + len(source)}
	if len(parts) > 1 && !multiline {
		m.anyLine = re("(?m:$)")
	}
	return m
}

// translation rewrites one pattern.
type translation struct {
	*call
	rest                 string
	out                  strings.Builder
	inClass, hasBoundary bool
	groups               int
}

var (
	lookAround = regexp.MustCompile(`^\(\?(=|!|<=|<!)`)
	openRepeat = regexp.MustCompile(`^\{,\d*\}`)
)

// run returns the parts between the pattern's dollar signs.
func (t *translation) run() (parts []string) {
	for t.rest != "" {
		taken := t.rest[:1]
		written := taken
		switch {
		case taken == `\`:
			taken, written = t.escape()
		case t.inClass && taken == "[":
			written = `\[`
		case t.inClass:
			t.inClass = taken != "]"
		case taken == "[":
			// A ] right at the start is a member.
			members := strings.TrimPrefix(strings.TrimPrefix(t.rest[1:], "^"), "]")
			taken = t.rest[:len(t.rest)-len(members)]
			written, t.inClass = taken, true
		case taken == "$":
			parts, written = append(parts, t.out.String()), ""
			t.out.Reset()
		case taken == "{" && openRepeat.MatchString(t.rest):
			written = "{0"
		case taken == "(":
			if t.groups++; lookAround.MatchString(t.rest) {
				t.fail("cannot look ahead or behind, since patterns are RE2 (match the surroundings in a group, and put that back with \\1)")
			}
		case taken == ")":
			if t.groups--; t.groups < 0 {
				t.fail("cannot read its pattern: unexpected )")
			}
		}
		t.out.WriteString(written)
		t.rest = t.rest[len(taken):]
	}
	return append(parts, t.out.String())
}

// classes has what Python means by \d, \w and \s, which take in all of Unicode.
var classes = map[string]string{"d": `\p{Nd}`, "w": `\pL\pN_`, "s": `\t-\r\x1c-\x20\x{85}\p{Z}`}

// complements has the same for \D, \W and \S as ranges, since RE2 cannot negate a part of a class.
var complements = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	for letter, members := range classes {
		class, _ := syntax.Parse("[^"+members+"]", syntax.Perl)
		var ranges strings.Builder
		for pair := range slices.Chunk(class.Rune, 2) {
			fmt.Fprintf(&ranges, `\x{%x}-\x{%x}`, pair[0], pair[1])
		}
		all[strings.ToUpper(letter)] = ranges.String()
	}
	return all
})

func (t *translation) escape() (taken, written string) {
	r, size := utf8.DecodeRuneInString(t.rest[1:])
	taken, letter := t.rest[:1+size], t.rest[1:1+size]
	switch members := classes[strings.ToLower(letter)]; {
	case members != "" && r < utf8.RuneSelf && !t.inClass:
		return taken, map[bool]string{true: "[", false: "[^"}[isLower(r)] + members + "]"
	case members != "" && r < utf8.RuneSelf:
		return taken, classes[letter] + complements()[letter]
	case r == 'Z':
		return taken, `\z`
	case r == 'b' || r == 'B':
		t.hasBoundary = true
	case r == 'u' && len(t.rest) >= len(`\u0000`):
		return t.rest[:6], `\x{` + t.rest[2:6] + `}`
	case r >= '1' && r <= '9':
		t.fail("cannot refer back to a group within the pattern, since patterns are RE2")
	case r >= utf8.RuneSelf:
		return taken, letter
	}
	return taken, taken
}

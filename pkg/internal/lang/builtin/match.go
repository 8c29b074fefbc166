package builtin

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// find returns the offsets of the groups of the first match, or of all.
func (c *call) find(m matcher, text string, all bool) [][]int {
	if m.hasBoundary && (text == "" && strings.Contains(m.String(), `\B`) || strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && isWord(r) })) {
		c.fail(`cannot use \b on letters outside ASCII, or \B on empty text, since patterns are RE2`)
	}
	search := func(re *regexp.Regexp, text string) [][]int {
		if c.Spend(len(text) * m.steps / 100); all {
			return c.findAll(re, text)
		}
		return re.FindAllStringSubmatchIndex(text, 1)
	}
	// Python's $ also matches before a newline that ends the text. RE2 has $ for the very end, or for every line.
	body, ended := strings.CutSuffix(text, "\n")
	if m.anyLine == nil || !ended {
		return search(m.Regexp, text)
	}
	if !strings.Contains(body, "\n") {
		return search(m.anyLine, text)
	}
	// With the inner newlines disguised, the last is the only line ending left.
	tree, _ := syntax.Parse(m.anyLine.String(), syntax.Perl)
	if strings.ContainsRune(text, disguise) || strings.Contains(m.String(), "(?m") || !seeThroughDisguise(tree) {
		found := search(m.anyLine, text)
		if !slices.EqualFunc(found, search(m.Regexp, text), slices.Equal) {
			c.fail(`cannot tell where $ matches in these lines (set multiline=true, or write \Z)`)
		}
		return found
	}
	return search(c.compileRE2(tree.String(), false), strings.ReplaceAll(body, "\n", string(disguise))+"\n")
}

// disguise stands in for a newline. It is one byte too, so offsets stay.
const disguise = '\x01'

// seeThroughDisguise makes a pattern match the disguise wherever it matches a newline, if that can be done.
func seeThroughDisguise(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpBeginLine:
		return false
	case syntax.OpAnyCharNotNL:
		re.Op, re.Rune = syntax.OpCharClass, []rune{0, '\n' - 1, '\n' + 1, utf8.MaxRune}
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			letter := &syntax.Regexp{Op: syntax.OpLiteral, Flags: re.Flags, Rune: []rune{r}}
			if re.Sub = append(re.Sub, letter); r == '\n' || r == disguise {
				letter.Op, letter.Rune = syntax.OpCharClass, disguised([]rune{r, r})
			}
		}
		re.Op = syntax.OpConcat
		return true
	}
	if re.Op == syntax.OpCharClass {
		re.Rune = disguised(re.Rune)
	}
	return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !seeThroughDisguise(sub) })
}

// disguised returns the ranges of a class that holds the disguise if, and only if, it holds a newline.
func disguised(class []rune) (ranges []rune) {
	add := func(low, high rune) {
		if last := len(ranges) - 1; last > 0 && ranges[last]+1 == low {
			ranges[last] = high
		} else {
			ranges = append(ranges, low, high)
		}
	}
	pairs := slices.Collect(slices.Chunk(class, 2))
	for low, like := range []rune{0: 0, disguise: '\n'} {
		if slices.ContainsFunc(pairs, func(pair []rune) bool { return pair[0] <= like && like <= pair[1] }) {
			add(rune(low), rune(low))
		}
	}
	for _, pair := range pairs {
		if pair[1] > disguise {
			add(max(pair[0], disguise+1), pair[1])
		}
	}
	return ranges
}

// findAll adds the empty matches that come right after another, which Python reports and Go drops.
func (c *call) findAll(re *regexp.Regexp, text string) (all [][]int) {
	// at matches only at an offset. The letter before it goes along, for ^ and \b to see.
	at := func(offset int, longest bool) []int {
		_, size := utf8.DecodeLastRuneInString(text[:offset])
		c.Spend(30)
		match := c.compileRE2(`\A`+strings.Repeat(`(?s:.)`, min(size, 1))+`(?:`+re.String()+`)`, longest).FindStringSubmatchIndex(text[offset-size:])
		for i := range match {
			if match[i] >= 0 {
				match[i] = max(match[i]+offset-size, offset)
			}
		}
		return match
	}
	found := re.FindAllStringSubmatchIndex(text, object.MaxItems/(re.NumSubexp()+1)+1)
	object.CheckItems(len(found) * (re.NumSubexp() + 1))
	for i, match := range found {
		all = append(all, match)
		end := match[1]
		if match[0] < end {
			if i+1 < len(found) && found[i+1][0] == end {
				continue
			}
			if match = at(end, false); match == nil {
				continue
			}
			all = append(all, match)
		}
		if at(end, true)[1] > end {
			c.fail("cannot use a pattern that prefers to match nothing, as a*? does: Python and RE2 differ on it")
		}
	}
	return all
}

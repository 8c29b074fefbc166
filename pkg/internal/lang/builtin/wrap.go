package builtin

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// Go's wrapping libraries break only at spaces. Python's textwrap also breaks after a hyphen and
// within a long word, and wordwrap must put every break where it does.

type wrapper struct {
	width                    int
	breakWords, breakHyphens bool
}

func wordwrap(c *call) string {
	w, separator := wrapper{c.intArg(0, 79), c.flag(1, true), c.flag(3, true)}, "\n"
	if c.given(2) {
		separator = c.textArg(2, "")
	}
	if w.width < 1 || c.args[2].Mark == object.Safe || c.given(3) && c.args[3].Kind != object.Bool {
		c.fail("needs a width of 1 or more, plain text as wrapstring, and true or false as break_on_hyphens")
	}
	c.Spend(len(c.text()))
	var out object.Buffer
	for i, paragraph := range c.lines(c.text(), false) {
		if i > 0 {
			out.Add(separator)
		}
		for j, line := range w.wrap(w.chunks([]rune(paragraph))) {
			if j > 0 {
				out.Add(separator)
			}
			out.Add(line)
		}
	}
	return out.String()
}

// chunks cuts text wherever a line may end.
func (w wrapper) chunks(text []rune) (chunks [][]rune) {
	at := func(i int) rune {
		if i < 0 || i >= len(text) {
			return 0
		}
		return text[i]
	}
	blank := func(i int) bool { return at(i) == ' ' || at(i) == '\t' }
	letter := func(i int) bool { return isWord(at(i)) && !unicode.IsDigit(at(i)) }
	// dash gives the length of two or more hyphens that stand between words at i.
	dash := func(i int) (n int) {
		for (isWord(at(i-1)) || strings.ContainsRune(`!"'&.,?`, at(i-1))) && at(i+n) == '-' {
			n++
		}
		if n < 2 || !isWord(at(i+n)) || !w.breakHyphens {
			return 0
		}
		return n
	}
	hyphenated := func(i int) bool {
		return w.breakHyphens && at(i) == '-' && letter(i-1) && (letter(i-2) || at(i-2) == '-' && letter(i-3)) &&
			letter(i+1) && (letter(i+2) || at(i+2) == '-' && letter(i+3))
	}
	for start, end := 0, 0; start < len(text); start = end {
		switch end++; {
		case blank(start):
			for blank(end) {
				end++
			}
		case dash(start) > 0:
			end = start + dash(start)
		default:
			for end < len(text) && !blank(end) && dash(end) == 0 && !hyphenated(end) {
				end++
			}
			if hyphenated(end) {
				end++
			}
		}
		chunks = append(chunks, text[start:end])
		object.CheckItems(len(chunks))
	}
	return chunks
}

func isBlank(chunk []rune) bool { return !slices.ContainsFunc(chunk, isNotSpace) }

func (w wrapper) wrap(chunks [][]rune) (lines []string) {
	for len(chunks) > 0 {
		if len(lines) > 0 && isBlank(chunks[0]) {
			chunks = chunks[1:]
		}
		var line [][]rune
		room := w.width
		for len(chunks) > 0 && len(chunks[0]) <= room {
			line, room, chunks = append(line, chunks[0]), room-len(chunks[0]), chunks[1:]
		}
		switch {
		case len(chunks) == 0 || len(chunks[0]) <= w.width:
		case w.breakWords:
			end := w.breakPoint(chunks[0][:room])
			line, chunks[0] = append(line, chunks[0][:end]), chunks[0][end:]
		case len(line) == 0:
			line, chunks = append(line, chunks[0]), chunks[1:]
		}
		if len(line) > 0 && isBlank(line[len(line)-1]) {
			line = line[:len(line)-1]
		}
		if len(line) > 0 {
			lines = append(lines, string(slices.Concat(line...)))
			object.CheckItems(len(lines))
		}
	}
	return lines
}

// breakPoint says how much to take of the part of a long word that fits.
func (w wrapper) breakPoint(fits []rune) int {
	for i, r := range slices.Backward(fits) {
		if r == '-' && w.breakHyphens {
			if slices.ContainsFunc(fits[:i], func(r rune) bool { return r != '-' }) {
				return i + 1
			}
			break
		}
	}
	return len(fits)
}

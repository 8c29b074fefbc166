package merge

import (
	"slices"
	"strings"
)

const byteOrderMark = "\uFEFF"

// text is a file as lines, each with the ending that it came with.
type text struct {
	mark  string
	lines []line
}

type line struct{ body, ending string }

func split(s string) *text {
	t := &text{}
	if rest, marked := strings.CutPrefix(s, byteOrderMark); marked {
		t.mark, s = byteOrderMark, rest
	}
	for whole := range strings.Lines(s) {
		body, ended := strings.CutSuffix(whole, "\n")
		if ended {
			body = strings.TrimSuffix(body, "\r")
		}
		t.lines = append(t.lines, line{body, whole[len(body):]})
	}
	return t
}

func (t *text) bytes() []byte {
	data := []byte(t.mark)
	for _, l := range t.lines {
		data = append(append(data, l.body...), l.ending...)
	}
	return data
}

// find returns the indexes of the lines that pass the test.
func (t *text) find(test func(body string) bool) (found []int) {
	for i, l := range t.lines {
		if test(l.body) {
			found = append(found, i)
		}
	}
	return found
}

// replace puts new lines in the place of those from start up to end. They end as the line before them does, or the first.
func (t *text) replace(start, end int, bodies ...string) {
	ending := "\n"
	for _, l := range t.lines[max(0, start-2):max(start, min(1, len(t.lines)))] {
		if l.ending != "" {
			ending = l.ending
		}
	}
	if start > 0 && t.lines[start-1].ending == "" {
		t.lines[start-1].ending = ending
	}
	lines := make([]line, len(bodies))
	for i, body := range bodies {
		lines[i] = line{body, ending}
	}
	t.lines = slices.Replace(t.lines, start, end, lines...)
}

func (t *text) add(bodies ...string) { t.replace(len(t.lines), len(t.lines), bodies...) }

// bodies returns the lines from start up to end, without their endings.
func (t *text) bodies(start, end int) (bodies []string) {
	for _, l := range t.lines[start:end] {
		bodies = append(bodies, l.body)
	}
	return bodies
}

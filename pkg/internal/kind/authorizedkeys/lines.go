package authorizedkeys

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

// key is a line of authorized_keys.
type key struct {
	line string
	// data is the key in its wire form, which is all that identifies it.
	data    string
	options []string
	// label names it in a report.
	label string
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func parseKey(line string) (k key, ok bool) {
	line = strings.TrimSpace(line)
	public, comment, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
	// The library passes over the word for the type, and what follows a carriage return. Sshd does neither.
	if err != nil || !slices.Contains(strings.Fields(line), public.Type()) || strings.ContainsAny(line, "\r\x00") {
		return key{}, false
	}
	return key{line, string(public.Marshal()), options, strings.TrimSpace(ssh.FingerprintSHA256(public) + " " + comment)}, true
}

// keyText is one item of `keys`. It may be the text of a whole file.
type keyText struct{ keys []key }

// ParseField implements [field.Parser].
func (t *keyText) ParseField(text string) error {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		if isBlankOrComment(line) {
			continue
		}
		k, ok := parseKey(line)
		if !ok {
			return errors.New("it must be a public key on one line, as in a .pub file: [OPTIONS] TYPE DATA [COMMENT]")
		}
		t.keys = append(t.keys, k)
	}
	if t.keys == nil {
		return errors.New("it holds no key")
	}
	return nil
}

// wanted is what a resource asks of the file.
type wanted struct {
	keys              []key
	absent, exclusive bool
}

// merged is a file as it should be, and how that differs from what it was.
type merged struct {
	text           []byte
	added, removed []key
	// restricted holds the keys that have options in the file and none in the recipe.
	restricted []key
	// holds says which keys the text has, by their data.
	holds map[string]bool
}

// into changes only the lines that it must.
func (w wanted) into(old []byte) (m merged, err error) {
	declared := map[string][]key{}
	for _, k := range w.keys {
		declared[k.data] = append(declared[k.data], k)
	}
	hasOptions := func(k key) bool { return len(k.options) > 0 }
	// A key that is declared with options must have just those. Otherwise any will do: dropping them would widen its rights.
	satisfies := func(have, want key) bool {
		return slices.Equal(have.options, want.options) || !slices.ContainsFunc(declared[want.data], hasOptions)
	}
	kept := map[string][]key{}
	number := 0
	for line := range strings.Lines(string(old)) {
		if number++; isBlankOrComment(line) {
			m.text = append(m.text, line...)
			continue
		}
		k, ok := parseKey(line)
		if !ok {
			return m, fmt.Errorf("line %d is no key, comment or blank line (correct or remove it)", number)
		}
		versions := declared[k.data]
		if versions == nil && w.exclusive || versions != nil && (w.absent || !slices.ContainsFunc(versions, func(want key) bool { return satisfies(k, want) })) {
			m.removed = append(m.removed, k)
			continue
		}
		if versions != nil && hasOptions(k) && !slices.ContainsFunc(versions, hasOptions) {
			m.restricted = append(m.restricted, k)
		}
		m.text, kept[k.data] = append(m.text, line...), append(kept[k.data], k)
	}
	for _, want := range w.keys {
		if !w.absent && !slices.ContainsFunc(kept[want.data], func(have key) bool { return satisfies(have, want) }) {
			m.added, kept[want.data] = append(m.added, want), append(kept[want.data], want)
		}
	}
	m.text, m.holds = appendLines(m.text, m.added, string(old)), map[string]bool{}
	for data := range kept {
		m.holds[data] = true
	}
	return m, nil
}

// appendLines ends its lines as the old text ends its first.
func appendLines(text []byte, keys []key, old string) []byte {
	end := "\n"
	if first, _, _ := strings.Cut(old, "\n"); strings.HasSuffix(first, "\r") {
		end = "\r\n"
	}
	for _, k := range keys {
		if len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, end...)
		}
		text = append(text, k.line+end...)
	}
	return text
}

package builtin

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

// pattern compiles on first use, so that a run that needs none starts sooner.
var pattern = lazy.Regexp

const (
	hostLetter = `[\pL\pN_%-]`
	// A host counts with a scheme or www before it, or else with one of the oldest top-level domains.
	namedHost   = `(https?://|www\.)(` + hostLetter + `+\.)*([a-z]{2,63}|xn--[\pL\pN_%]{2,59})`
	bareHost    = `(` + hostLetter + `{2,63}\.)+(com|edu|gov|info|int|mil|net|org)`
	numericHost = `https?://(\d{1,3}(\.\d{1,3}){3}|\[([\da-f]{0,4}:){2}([\da-f]{0,4}:?){1,6}\])`
)

var (
	webAddress  = pattern(`(?i)^(` + namedHost + `|` + bareHost + `|` + numericHost + `)(:\d{1,5})?([/?#].*)?$`)
	mailAddress = pattern(`^.+@[\pL\pN_][\pL\pN_.-]*\.[\pL\pN_]+$`)
	schemeStart = pattern(`^[\w.+-]{2,}:/{0,2}$`)
	punctuated  = pattern(`^((?:\(|&lt;|<)*)(.*?)((?:[).,>]|&gt;)*)$`)
)

type linker struct {
	attributes string
	limit      int
	schemes    []string
}

func urlize(c *call) object.Value {
	l, relations := linker{limit: c.optionalInt(0, object.MaxText)}, []string{"noopener"}
	if c.flag(1, false) {
		relations = append(relations, "nofollow")
	}
	if c.given(3) {
		relations = append(relations, strings.Fields(c.textArg(3, ""))...)
	}
	slices.Sort(relations)
	l.attributes = ` rel="` + c.Escape(object.Text(strings.Join(slices.Compact(relations), " "))).Text + `"`
	if c.flag(2, false) {
		l.attributes += ` target="` + c.Escape(c.args[2]).Text + `"`
	}
	if l.limit < 0 {
		c.wrong(0, "0 or more")
	}
	if c.given(4) {
		for _, scheme := range c.Elements(c.args[4]) {
			if l.schemes = append(l.schemes, scheme.Text); !schemeStart().MatchString(scheme.Text) {
				c.wrong(4, "a list such as ['ftp://']")
			}
		}
	}
	text := c.Escape(c.in).Text
	c.Spend(len(text) * (4 + len(l.schemes)/16))
	return c.escaped(mapRuns(text, isNotSpace, l.word))
}

func (l linker) word(word string) string {
	parts := punctuated().FindStringSubmatch(word)
	head, middle, tail := parts[1], parts[2], parts[3]
	// A closing bracket belongs to the address if that opens one.
	for _, pair := range [][2]string{{"(", ")"}, {"<", ">"}, {"&lt;", "&gt;"}} {
		if opened := strings.Count(middle, pair[0]); opened > strings.Count(middle, pair[1]) {
			pieces := strings.SplitAfterN(tail, pair[1], opened+1)
			middle, tail = middle+strings.Join(pieces[:len(pieces)-1], ""), pieces[len(pieces)-1]
		}
	}
	return head + l.link(middle) + tail
}

func (l linker) link(text string) string {
	anchor := func(address, attributes, label string) string {
		return `<a href="` + address + `"` + attributes + `>` + label + `</a>`
	}
	switch mail, isMail := strings.CutPrefix(text, "mailto:"); {
	case webAddress().MatchString(text):
		label := text
		if end := object.Offset(text, l.limit); end < len(text) {
			label = text[:end] + "..."
		}
		if !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") {
			text = "https://" + text
		}
		return anchor(text, l.attributes, label)
	case (isMail || !strings.HasPrefix(text, "www.") && !strings.Contains(text, ":")) && mailAddress().MatchString(mail):
		return anchor("mailto:"+mail, "", mail)
	case slices.ContainsFunc(l.schemes, func(scheme string) bool { return text != scheme && strings.HasPrefix(text, scheme) }):
		return anchor(text, l.attributes, text)
	}
	return text
}

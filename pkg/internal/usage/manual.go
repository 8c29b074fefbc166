package usage

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/process/version"
)

// Manual returns the command's manual page, in roff. Forms are further ways to call it.
func (c Command) Manual(forms ...Command) string {
	var b strings.Builder
	fmt.Fprintf(&b, ".TH %s 1 \"\" \"sinter %s\" \"Sinter\"\n.nh\n.ad l\n", roff(strings.ToUpper(c.Name)), version.Number)
	fmt.Fprintf(&b, ".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n%s\n.SH DESCRIPTION\n", roff(c.Name), roff(c.Summary), roff(c.synopsis()))
	c.describe(&b)
	if c.Commands != nil {
		b.WriteString(".SH COMMANDS\n")
	}
	for _, sub := range append(c.tree()[1:], forms...) {
		fmt.Fprintf(&b, ".SS %s\n", roff(sub.synopsis()))
		sub.describe(&b)
	}
	b.WriteString(".SH EXIT STATUS\n")
	for _, status := range [][2]string{
		{"0", "Done. A plan that shows changes also exits 0."},
		{"2", "Bad input. No host was contacted."},
		{"3", "A host could not be reached or trusted, or lacks something that Sinter needs."},
		{"4", "A plan could not be completed."},
		{"5", "An apply failed."},
		{"6", "The outcome is not known, or an audit could not observe something."},
		{"7", "An audit found drift."},
	} {
		fmt.Fprintf(&b, ".TP\n.B %s\n%s\n", status[0], status[1])
	}
	if c.Commands == nil {
		b.WriteString(".SH SEE ALSO\n.BR sinter (1)\n")
	}
	return b.String()
}

// tree lists the command and all beneath it, each before its own.
func (c Command) tree() []Command {
	all := []Command{c}
	for _, sub := range c.Commands {
		all = append(all, sub.tree()...)
	}
	return all
}

func (c Command) describe(b *strings.Builder) {
	fmt.Fprintf(b, "%s.\n", roff(c.Summary))
	for paragraph := range strings.SplitSeq(c.Details, "\n\n") {
		if paragraph != "" {
			fmt.Fprintf(b, ".PP\n%s\n", roff(strings.Join(strings.Fields(paragraph), " ")))
		}
	}
	for _, o := range c.visible() {
		fmt.Fprintf(b, ".TP\n.B %s\n%s.\n", roff(o.heading()), roff(o.explanation()))
	}
	b.WriteString(".PP\nExample:\n.PP\n.RS\n.nf\n")
	for line := range strings.Lines(c.Example) {
		b.WriteString(roff(strings.TrimSpace(line)) + "\n")
	}
	b.WriteString(".fi\n.RE\n")
}

var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "~", `\(ti`)

// roff escapes one line of text.
func roff(text string) string {
	if text = roffEscapes.Replace(text); strings.HasPrefix(text, ".") {
		return `\&` + text
	}
	return text
}

package usage

import (
	"fmt"
	"strings"
)

// Help is laid out for a terminal of this width, with descriptions from the given column.
const (
	helpWidth  = 80
	helpColumn = 28
)

// word is the last word of the command's name, and program the first.
func (c Command) word() string    { return c.Name[strings.LastIndexByte(c.Name, ' ')+1:] }
func (c Command) program() string { return strings.Fields(c.Name)[0] }

func (c Command) synopsis() string {
	if c.Commands != nil {
		return c.Name + " COMMAND [options]"
	}
	return strings.Join(strings.Fields(c.Name+" "+c.Operands+" [options]"), " ")
}

func (c Command) help() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s.\n\nUsage: %s\n", wrap(c.Summary, 0), c.synopsis())
	if c.Details != "" {
		for paragraph := range strings.SplitSeq(c.Details, "\n\n") {
			fmt.Fprintf(&b, "\n%s\n", wrap(paragraph, 0))
		}
	}
	if c.Commands != nil {
		b.WriteString("\nCommands:\n")
		for _, sub := range c.Commands {
			row(&b, sub.word(), sub.Summary, 14)
		}
	}
	b.WriteString("\nOptions:\n")
	for _, o := range c.visible() {
		row(&b, o.heading(), o.explanation(), helpColumn)
	}
	b.WriteString("\nExample:\n")
	for line := range strings.Lines(strings.TrimSpace(c.Example) + "\n") {
		b.WriteString("  " + strings.TrimLeft(line, "\t "))
	}
	return b.String()
}

func (o option) heading() string {
	heading := o.long()
	if o.ShortName != 0 {
		heading = "-" + string(o.ShortName) + ", " + heading
	}
	switch {
	case o.OptionalArgument:
		heading += "[=" + strings.Join(o.Choices[1:], "|") + "]"
	case o.Choices != nil:
		heading += " " + strings.Join(o.Choices, "|")
	case o.takesValue():
		heading += " " + o.ValueName
	}
	return heading
}

func (o option) explanation() string {
	text := o.Description
	if alias := o.tag("alias"); alias != "" {
		text += " (also --" + alias + ")"
	}
	if o.Default != nil {
		text += " (default: " + strings.Join(o.Default, ", ") + ")"
	}
	return text
}

func row(b *strings.Builder, name, text string, column int) {
	if len(name)+4 > column {
		fmt.Fprintf(b, "  %s\n", name)
		name = ""
	}
	fmt.Fprintf(b, "  %-*s%s\n", column-2, name, wrap(text, column))
}

// wrap fills text that starts at the given column.
func wrap(text string, column int) string {
	var b strings.Builder
	at := column
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
		case at+1+len(word) > helpWidth:
			b.WriteString("\n" + strings.Repeat(" ", column))
			at = column
		default:
			b.WriteByte(' ')
			at++
		}
		b.WriteString(word)
		at += len(word)
	}
	return b.String()
}

package cron

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
)

// maxLine is the most that every cron reads of a command or an assignment.
const maxLine = 990

type name string

var isName = kind.NameTest(`^[A-Za-z0-9_-]+$`, kind.MaxName)

// ParseField refuses the names that Debian's cron passes over in silence.
func (n *name) ParseField(text string) error {
	if *n = name(text); !isName(text) {
		return fmt.Errorf("cron would ignore that file: use only letters, digits, _ and -, and at most %d", kind.MaxName)
	}
	return nil
}

type user string

var isUser = kind.NameTest(`^[A-Za-z_][A-Za-z0-9_.@-]*\$?$`, kind.MaxName)

// ParseField refuses a number, which cron does not take for an account.
func (u *user) ParseField(text string) error {
	if *u = user(text); !isUser(text) {
		return errors.New("it must be the name of one account")
	}
	return nil
}

// command is a line of shell code, as a crontab spells it.
type command string

// ParseField escapes the percent signs, at which cron would end the command.
func (c *command) ParseField(text string) error {
	text = strings.TrimSpace(text)
	if text == "" || strings.ContainsAny(text, "\n\r\x00") {
		return errors.New("it must be one line: join the lines with ; or put them in a script")
	}
	// Debian's cron makes one backslash of two, and cronie does not. Printf reads octal escapes alike under both.
	if strings.Contains(text, `\\`) || strings.Contains(text, `\%`) || strings.HasSuffix(text, `\`) {
		text = `eval "$(printf '` + strings.NewReplacer(`\`, `\134`, `%`, `\045`, `'`, `\047`).Replace(text) + `')"`
	}
	if *c = command(strings.ReplaceAll(text, "%", `\%`)); len(*c) > maxLine {
		return fmt.Errorf("cron reads only %d bytes of a command: put it in a script", maxLine)
	}
	return nil
}

// envValue is the right side of an assignment, as a crontab spells it.
type envValue string

// ParseField adds quotes where cron would take off blanks or quotes.
func (e *envValue) ParseField(text string) error {
	plain := text != "" && text == strings.Trim(text, " \t'\"")
	switch {
	case strings.ContainsAny(text, "\n\r\x00") || len(text) > maxLine-100:
		return fmt.Errorf("it must be one line of at most %d bytes", maxLine-100)
	case strings.TrimRight(text, " \t") != text:
		return errors.New("it cannot end in a blank, which cron drops even inside quotes")
	case len(text) > 1 && strings.ContainsAny(text[:1], `'"`) && text[0] == text[len(text)-1]:
		return errors.New("it cannot be in quotes, which Debian's cron takes off however they are written: leave them out")
	case plain:
		*e = envValue(text)
	case !strings.Contains(text, `"`):
		*e = envValue(`"` + text + `"`)
	case !strings.Contains(text, `'`):
		*e = envValue(`'` + text + `'`)
	default:
		return errors.New("cron cannot hold a value that has both sorts of quote, and a quote or a blank at an end")
	}
	return nil
}

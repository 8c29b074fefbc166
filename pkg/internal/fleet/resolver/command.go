package resolver

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// SetCommand makes the request one for an ad hoc command.
func (r *Request) SetCommand(words []string, options usage.Run) error {
	seconds, err := options.Seconds()
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(words[0]) == "":
		return errors.New("the command is empty: name a program after --")
	case slices.ContainsFunc(words, func(word string) bool { return !utf8.ValidString(word) }):
		return errors.New("the command is not UTF-8: give --shell, and write such bytes with printf")
	case r.source().Name() != "" && r.Limit == "":
		return errors.New("with an inventory, a command needs --limit: name its hosts or groups, or give --limit '*' for all")
	case len(r.Vars) > 0:
		return errors.New("a command has no vars, so it takes no --var")
	case options.Shell:
		words = []string{"/bin/sh", "-c", "--", strings.Join(words, " ")}
	case len(words) == 1 && !strings.HasPrefix(words[0], "/") && strings.ContainsAny(words[0], " |;&<>"):
		return errors.New("the command is one word that only a shell could read: give --shell, or leave out the quotes")
	}
	r.Job, r.command = string(stream.ModeRun), &stream.Command{Argv: words, TimeoutSeconds: seconds}
	return nil
}

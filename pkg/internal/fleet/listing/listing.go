// Package listing is the command `sinter inventory`, which checks an inventory
// and says what it holds. It contacts no host.
package listing

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/sinter/sinter/pkg/internal/fleet/inventory"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/usage"
)

// maxProblems is the most problems that are printed.
const maxProblems = 200

type options struct {
	File  string `long:"inventory" alias:"hosts" value-name:"FILE" complete:"file" unquote:"false" description:"The same as the operand FILE"`
	From  string `long:"inventory-from" value-name:"CMD" unquote:"false" description:"Read the inventory from the output of a shell command, in place of FILE"`
	Limit string `long:"limit" value-name:"PATTERN" unquote:"false" description:"List only these host globs and groups, separated by commas; !NAME leaves one out"`
	//lint:ignore SA5008 go-flags takes one tag for each choice
	Format  string `long:"format" choice:"text" choice:"json" default:"text" description:"Form of the list"`
	Verbose bool   `long:"verbose" description:"Show the values of vars, but for secrets and what is named like a password"`
}

func (o *options) command() usage.Command {
	return usage.Command{
		Name: "sinter inventory", Operands: "[FILE]", Max: 1,
		Summary: "Check an inventory, and list its hosts, groups and vars",
		Details: "No host is contacted. Only a recipe says which vars are sensitive, so values are left out unless --verbose is given.",
		Example: `sinter inventory hosts.yaml
			sinter inventory --inventory-from 'ansible-inventory -i hosts.ini --list' --limit web --verbose`,
		Options: []any{o},
	}
}

// Command describes the command line.
func Command() usage.Command { return new(options).command() }

// Main runs the command, and returns its exit code.
func Main(args []string) int {
	var o options
	command := o.command()
	operands, err := command.Parse(args)
	if err != nil {
		return usage.Exit(err)
	}
	given := slices.DeleteFunc(append(operands, o.File, o.From), func(word string) bool { return word == "" })
	if len(given) != 1 {
		return usage.Exit(command.Errorf("sinter inventory needs either FILE or --inventory-from"))
	}
	source := inventory.Source{Command: o.From}
	if o.From == "" {
		source.File = given[0]
	}
	if err := o.list(source); err != nil {
		o.complain(diag.Problems(err))
		return exit.Invalid
	}
	return exit.OK
}

func (o *options) list(source inventory.Source) error {
	doc := Document{Command: "inventory", Inventory: source.Name(), Warnings: []string{}}
	inv, err := inventory.Load(new(document.Files), source, func(message string) { doc.Warnings = append(doc.Warnings, message) })
	if err != nil {
		return err
	}
	if err := doc.fill(inv, o.Limit, o.Verbose); err != nil {
		return err
	}
	var out bytes.Buffer
	if o.Format == "json" {
		err = doc.writeJSON(&out)
	} else {
		for _, warning := range doc.Warnings {
			usage.Complain(errors.New("warning: " + warning))
		}
		doc.writeText(&out)
	}
	if err == nil {
		_, err = out.WriteTo(os.Stdout)
	}
	if err != nil {
		return fmt.Errorf("cannot write the list: %w", err)
	}
	return nil
}

// complain prints a line for each problem. With JSON, standard error gets one line in all.
func (o *options) complain(problems []diag.Problem) {
	shown := min(len(problems), maxProblems)
	if o.Format == "json" {
		shown = 1
	}
	if more := len(problems) - shown; more > 0 {
		problems[shown-1].Message += fmt.Sprintf(" (and %d more)", more)
	}
	for i := range shown {
		usage.Complain(&problems[i])
	}
}

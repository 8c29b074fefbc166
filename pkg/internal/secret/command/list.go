package command

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/sinter/sinter/pkg/internal/secret"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/usage"
)

type list struct {
	//lint:ignore SA5008 go-flags takes one tag for each choice
	Format  string   `long:"format" choice:"text" choice:"json" default:"text" description:"Form of the list"`
	Recipes []string `long:"recipe" value-name:"FILE" complete:"file" unquote:"false" description:"Show which secrets this recipe, bundle or inventory uses, and which it lacks; repeatable"`
}

// listing is the JSON document.
type listing struct {
	Command   string   `json:"command"`
	Secrets   []*entry `json:"secrets"`
	Truncated bool     `json:"truncated"`
	Recipes   []string `json:"recipes"`

	// byFile finds an entry by its real path, however it was spelled.
	byFile map[string]*entry
	// files counts those that walking has come to, secret or not.
	files int
}

type entry struct {
	Path                 string         `json:"path"`
	Status               secret.Status  `json:"status"`
	Method               *secret.Method `json:"method"`
	Recipients           *int           `json:"recipients"`
	Armored              bool           `json:"armored"`
	Note                 *string        `json:"note"`
	ReferencedBy         []reference    `json:"referenced_by"`
	NotReferenced        bool           `json:"not_referenced"`
	PossibleIdentityFile bool           `json:"possible_identity_file"`
}

type reference struct {
	Recipe   string `json:"recipe"`
	Resource string `json:"resource"`
}

func (l *list) command() usage.Command {
	return usage.Command{
		Name: "sinter secrets list", Operands: "[PATH...]", Max: usage.Many,
		Summary: "List age files and the resources that use them",
		Details: "Only headers are read, so no key is needed. A folder is searched for files named *.age; the default is the current one.",
		Example: "sinter secrets list\nsinter secrets list --recipe site.yaml --format json secrets/",
		Options: []any{l},
	}
}

func (l *list) run(paths []string) error {
	found, err := findSecrets(paths, l.Recipes)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if l.Format == "json" {
		err = json.NewEncoder(&out).Encode(found)
	} else {
		err = found.writeText(&out)
	}
	if err == nil {
		_, err = out.WriteTo(os.Stdout)
	}
	if err != nil {
		return failed("cannot write the list: %w", secret.Cause(err))
	}
	return nil
}

func (l *listing) writeText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(l.Secrets) == 0 {
		fmt.Fprintln(table, "No secrets found.")
	}
	for _, e := range l.Secrets {
		fmt.Fprintf(table, "%s\t%s\t%s\n", e.Status, cell(e.Path), cell(e.remarks()))
	}
	if l.Truncated {
		fmt.Fprintf(table, "The list is incomplete: a search stops at %d files and %d folders deep. Name a narrower PATH.\n", maxFiles, maxDepth)
	}
	return table.Flush()
}

func cell(s string) string { return strings.ReplaceAll(text.Escape(s), "\t", `\t`) }

func (e *entry) remarks() string {
	var remarks, users []string
	if e.Recipients != nil {
		remarks = append(remarks, count(*e.Recipients, "recipient"))
	} else if e.Method != nil {
		remarks = append(remarks, string(*e.Method))
	}
	if e.Armored {
		remarks = append(remarks, "armored")
	}
	if e.Note != nil {
		remarks = append(remarks, *e.Note)
	}
	if e.PossibleIdentityFile {
		remarks = append(remarks, "may be an identity")
	}
	for _, r := range e.ReferencedBy {
		users = append(users, r.Resource+" in "+r.Recipe)
	}
	if users != nil {
		remarks = append(remarks, "used by "+strings.Join(users, ", "))
	}
	if e.NotReferenced {
		remarks = append(remarks, "not referenced")
	}
	return strings.Join(remarks, "; ")
}

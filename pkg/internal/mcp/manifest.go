package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/stream"
)

const (
	maxManifest = 4 << 20
	// recipeName is what reports call the text.
	recipeName = "manifest"
)

type manifest struct {
	Text string `json:"manifest" jsonschema:"The text of a recipe, in YAML or TOML. At most 4 MiB, with no include, source or secret."`
}

// tomlStart matches text whose first statement is an assignment or a table. No YAML recipe starts so.
var tomlStart = regexp.MustCompile(`\A\x{feff}?(?:\s|#.*\n)*(?:\[|[\w."'-]+[ \t]*=)`)

// fileName gives the text a name whose ending selects its parser.
func (m manifest) fileName() string {
	switch {
	case json.Valid([]byte(m.Text)):
		return recipeName + ".json"
	case tomlStart.MatchString(m.Text):
		return recipeName + ".toml"
	}
	return recipeName + ".yaml"
}

// loaded is a valid recipe, as the stream would carry it and as a host stage would run it.
type loaded struct {
	summary stream.Validated
	records model.Records
	program *model.Program
	// With any input missing there are no records and no program.
	missing  []model.Var
	warnings []diag.Problem
}

// load is [manifest.check] for a recipe that is to be run or outlined, and so needs all its inputs.
func (m manifest) load(host string) (*loaded, error) {
	// The inventory holds that host alone, and its address stays private.
	inventory, err := model.NewInventory(&stream.Inventory{Hosts: []stream.InventoryHost{{Name: host, Address: host}}}, recipeName)
	if err != nil {
		return nil, err
	}
	l, err := m.check(model.InventoryView{Inventory: inventory, Host: host, Thorough: true})
	if err != nil {
		return nil, err
	}
	var problems []error
	for _, input := range l.missing {
		problems = append(problems, diag.Errorf(input.At, "the input %s has no value: in recipe text, give it a default", input.Describe()))
	}
	return l, errors.Join(problems...)
}

func (m manifest) check(inventory model.InventoryView) (*loaded, error) {
	if len(m.Text) > maxManifest {
		return nil, errors.New("the manifest is larger than 4 MiB (use the command line for a recipe of this size)")
	}
	files, name := new(document.Files), m.fileName()
	files.Hold(name, []byte(m.Text))
	r, err := recipe.LoadHeld(files, name)
	if err != nil {
		return nil, err
	}
	expansion, err := model.ExpandWith(r, nil, inventory)
	if err != nil {
		return nil, err
	}
	l := &loaded{summary: expansion.Summary(), missing: expansion.Missing(), warnings: expansion.Warnings()}
	if l.missing != nil || expansion.NamesInventory() && inventory.Inventory == nil {
		return l, nil
	}
	l.records = expansion.Records(stream.Execution{Recipe: recipeName})
	l.records.Inventory = inventory
	l.program, err = model.Compile(files, l.records)
	return l, err
}

type validation struct {
	Valid     bool      `json:"valid"`
	Problems  []problem `json:"problems"`
	Warnings  []problem `json:"warnings,omitempty" jsonschema:"What deserves a look, and stops nothing."`
	Resources *int      `json:"resources,omitempty" jsonschema:"The number of resources, if the recipe is valid."`
	Handlers  *int      `json:"handlers,omitempty"`
	Vars      *int      `json:"vars,omitempty"`
}

type problem struct {
	Line    int    `json:"line" jsonschema:"Counted from 1; 0 if unknown."`
	Column  int    `json:"column" jsonschema:"Counted from 1; 0 if unknown."`
	Message string `json:"message"`
}

// validateManifest does not fail on a faulty recipe: its problems are the answer.
func validateManifest(_ context.Context, in manifest) (validation, error) {
	l, err := in.check(model.InventoryView{})
	v := validation{Valid: err == nil, Problems: []problem{}}
	for _, p := range diag.Problems(err) {
		v.Problems = append(v.Problems, problem{p.At.Line, p.At.Column, p.Message})
	}
	if v.Valid {
		for _, p := range l.warnings {
			v.Warnings = append(v.Warnings, problem{p.At.Line, p.At.Column, p.Message})
		}
		v.Resources, v.Handlers, v.Vars = &l.summary.Resources, &l.summary.Handlers, &l.summary.Vars
	}
	return v, nil
}

type outline struct {
	Resources []resourceOutline `json:"resources" jsonschema:"In execution order, with loops expanded."`
	Handlers  []handlerOutline  `json:"handlers"`
	Vars      []varOutline      `json:"vars"`
}

type resourceOutline struct {
	stream.Subject
	Conditional bool     `json:"conditional" jsonschema:"Whether it has a when."`
	DependsOn   []string `json:"depends_on"`
	OnChange    []string `json:"on_change"`
	Notify      []string `json:"notify"`
	Tags        []string `json:"tags,omitempty"`
}

type handlerOutline struct {
	ID        string `json:"id"`
	Service   string `json:"service"`
	Action    string `json:"action"`
	Sensitive bool   `json:"sensitive"`
}

type varOutline struct {
	Name      string `json:"name"`
	Sensitive bool   `json:"sensitive"`
}

func inspectManifest(_ context.Context, in manifest) (outline, error) {
	l, err := in.load("localhost")
	if err != nil {
		return outline{}, err
	}
	declared := map[string]stream.Resource{}
	for _, r := range l.records.Resources {
		declared[address.New(r.ID, r.LoopIndex).String()] = r
	}
	o := outline{[]resourceOutline{}, []handlerOutline{}, []varOutline{}}
	for _, n := range l.program.Nodes {
		r := declared[n.Label()]
		o.Resources = append(o.Resources, resourceOutline{n.Subject, r.When != nil, orEmpty(r.DependsOn), orEmpty(r.OnChange), orEmpty(r.Notify), r.Tags})
	}
	for _, h := range l.program.Handlers {
		o.Handlers = append(o.Handlers, handlerOutline{h.ID, h.Service, h.Action, h.Sensitive})
	}
	if l.records.Vars != nil {
		for _, v := range l.records.Vars.Vars {
			o.Vars = append(o.Vars, varOutline{v.Name, v.Sensitive})
		}
	}
	return o, nil
}

// orEmpty keeps a list from being null in JSON.
func orEmpty(names []string) []string { return append([]string{}, names...) }

// Package html owns the HTML report: one file that loads nothing, with a grid
// of hosts by resources for each recipe.
package html

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"strings"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// view is what the layout shows.
type view struct {
	Command, Subject string
	Code             int
	Errors           []string
	// Outcomes counts executions, and Totals resources.
	Outcomes, Totals []total
	Grids            []*grid
	Details          details

	Policy string
	Style  template.CSS
	Script template.JS
}

type total struct {
	look
	Count int
}

// HTML returns the page of a closed run, or nil if an error came before any host stage.
func HTML(run *report.Run) ([]byte, error) {
	if !run.Ran() {
		if len(run.Errors) > 0 {
			return nil, nil
		}
		return nil, errors.New("validate has no HTML report: use --format text or json")
	}
	page, err := template.New("page").Funcs(template.FuncMap{"text": text.Escape}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	if err := page.Execute(&html, viewOf(run)); err != nil {
		return nil, fmt.Errorf("cannot build the page: %w", err)
	}
	return html.Bytes(), nil
}

func viewOf(run *report.Run) *view {
	v := &view{
		Command: run.Command(), Code: run.Code(), Style: template.CSS(style), Script: template.JS(script),
		// Should escaping ever fail, the browser still runs and fetches nothing else.
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src '%s'; script-src '%s'", digest(style), digest(script)),
	}
	for _, e := range run.Errors {
		v.Errors = append(v.Errors, e.Message)
	}
	var recipes []string
	byRecipe := map[string][]*host{}
	outcomes, words := map[report.Word]int{}, map[report.Word]int{}
	for _, e := range run.Executions {
		h := &host{Execution: e, resources: run.Resources(e, true)}
		if byRecipe[e.Target.Recipe] == nil {
			recipes = append(recipes, e.Target.Recipe)
		}
		byRecipe[e.Target.Recipe] = append(byRecipe[e.Target.Recipe], h)
		outcomes[report.Word(e.Outcome.Status)]++
		for _, entry := range h.resources {
			words[entry.Word]++
		}
	}
	for _, recipe := range recipes {
		v.Grids = append(v.Grids, gridOf(recipe, byRecipe[recipe], &v.Details))
	}
	v.Outcomes, v.Totals = totals(statuses, outcomes), totals(report.Words, words)
	v.Subject = strings.Join(recipes, ", ")
	if run.Invocation != nil && run.Invocation.Bundle != nil {
		v.Subject = run.Invocation.Bundle.Name
	}
	return v
}

func totals(order []report.Word, counts map[report.Word]int) []total {
	var all []total
	for _, word := range order {
		if counts[word] > 0 {
			all = append(all, total{lookOf(word), counts[word]})
		}
	}
	return all
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

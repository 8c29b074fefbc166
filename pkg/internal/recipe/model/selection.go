package model

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// Selection chooses the part of each recipe to run. It also keeps track of which of its
// names have matched, so one Selection serves all the recipes and hosts of an invocation.
type Selection struct {
	Tags, SkipTags []string
	// Only holds patterns for ids, in which * and ? are the only special characters.
	Only []string

	patterns []*regexp.Regexp
	// tags and ids hold all that have been met, and matched the patterns that matched one.
	tags, ids, matched map[string]bool
	chosenAny          bool
}

// NewSelection takes the values of the three options, each a list with commas. It returns nil if none is given.
func NewSelection(tags, skipTags, only []string) (*Selection, error) {
	if len(tags)+len(skipTags)+len(only) == 0 {
		return nil, nil
	}
	s := &Selection{tags: map[string]bool{}, ids: map[string]bool{}, matched: map[string]bool{}}
	var err error
	split := func(option string, lists []string) (names []string) {
		for _, list := range lists {
			for name := range strings.SplitSeq(list, ",") {
				// An empty variable in a script must not turn part of a recipe into all of it.
				if names = append(names, strings.TrimSpace(name)); strings.TrimSpace(name) == "" {
					err = fmt.Errorf("%s has an empty name: give names, separated by commas", option)
				}
			}
		}
		return names
	}
	s.Tags, s.SkipTags, s.Only = split("--tags", tags), split("--skip-tags", skipTags), split("--only", only)
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	for _, glob := range s.Only {
		pattern, invalid := regexp.Compile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(glob)) + "$")
		if invalid != nil {
			return nil, fmt.Errorf("--only %q is not UTF-8 text, as every id is", glob)
		}
		s.patterns = append(s.patterns, pattern)
	}
	return s, err
}

// Check fails if a name has matched nothing so far, or if nothing has been chosen.
func (s *Selection) Check() error {
	if s == nil {
		return nil
	}
	var problems []error
	for option, names := range [][]string{s.Tags, s.SkipTags} {
		for _, name := range names {
			if !s.tags[name] {
				problems = append(problems, fmt.Errorf("%s: no resource has the tag %q%s", [...]string{"--tags", "--skip-tags"}[option], name, diag.Hint(name, slices.Sorted(maps.Keys(s.tags)))))
			}
		}
	}
	for _, glob := range s.Only {
		if !s.matched[glob] {
			problems = append(problems, fmt.Errorf("--only: %q matches no id%s", glob, diag.Hint(strings.TrimRight(glob, "/*"), slices.Sorted(maps.Keys(s.ids)))))
		}
	}
	if problems == nil && !s.chosenAny {
		return errors.New("--tags, --skip-tags and --only leave no resource between them: each narrows what the others select")
	}
	return errors.Join(problems...)
}

// names lists what --only may call a resource: its address and that of each use around it, with and without loop indexes.
func (n *Node) names() []string {
	var all []string
	var bare address.Scope
	var chain []*Node
	for user := n; user != nil; user = user.scope.use {
		chain = append(chain, user)
	}
	for _, user := range slices.Backward(chain) {
		bare = bare.Address(user.address().Name, nil).Inside()
		all = append(all, user.Label(), user.ID, string(bare))
	}
	return slices.Compact(all)
}

// judge reports whether the options ask for a resource, and whether they forbid it.
func (s *Selection) judge(d *draft) (wants, skips bool) {
	for _, tag := range d.tags {
		s.tags[tag] = true
	}
	named := len(s.Only) == 0
	if !named {
		names := d.names()
		for _, name := range names {
			s.ids[name] = true
		}
		for i, pattern := range s.patterns {
			if slices.ContainsFunc(names, pattern.MatchString) {
				named, s.matched[s.Only[i]] = true, true
			}
		}
	}
	has := func(tag string) bool { return slices.Contains(d.tags, tag) }
	return named && (len(s.Tags) == 0 || slices.ContainsFunc(s.Tags, has)), slices.ContainsFunc(s.SkipTags, has)
}

// noteNames tells the selection of the ids and tags that there are, also in loops that have no items.
func (e *expander) noteNames() {
	if s := e.recipe.Selection; s != nil {
		for _, d := range slices.Concat(e.drafts, e.emptyLoops) {
			s.judge(d)
		}
	}
}

// choose marks the resources that the selection leaves out, and returns the others.
func (e *expander) choose() []*draft {
	s := e.recipe.Selection
	if s == nil {
		return e.drafts
	}
	for _, d := range e.emptyLoops {
		s.judge(d)
	}
	skipped, chosen := map[*Node]bool{}, map[*Node]bool{}
	var queue []*Node
	for _, d := range e.drafts {
		wants, skips := s.judge(d)
		if skipped[d.Node] = skips; wants && !skips {
			chosen[d.Node], queue = true, append(queue, d.Node)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, edge := range queue[i].Edges {
			if !skipped[edge.To] && !chosen[edge.To] {
				chosen[edge.To], queue = true, append(queue, edge.To)
			}
		}
	}
	var kept []*draft
	for _, d := range e.drafts {
		if d.leftOut = !chosen[d.Node]; d.leftOut {
			continue
		}
		kept, s.chosenAny = append(kept, d), true
		for _, from := range d.registersUsed {
			if skipped[from] {
				e.reportFor(d, fmt.Errorf("--skip-tags leaves out %q, but %q needs its register %q: skip both, or neither", from.Label(), d.Label(), from.register))
			}
		}
	}
	return kept
}

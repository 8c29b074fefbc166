package merge

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// usage says, for each kind of part, which fields find it, which give its text, and which are optional.
var usage = map[string]struct{ find, text, optional string }{
	"line":      {"", "line", "match before after"},
	"block":     {"marker", "content", "comment_prefix before after"},
	"key_value": {"key", "value", "separator before after"},
	"ini":       {"key", "value", "section separator"},
	"json":      {"pointer", "value", ""},
	"replace":   {"match", "replacement", ""},
}

// takers lists the kinds of part that have a field.
func takers(name string) (merges []string) {
	for merge, fields := range usage {
		if slices.Contains(append(strings.Fields(fields.optional), fields.find, fields.text), name) {
			merges = append(merges, merge)
		}
	}
	slices.Sort(merges)
	return merges
}

// Check requires the fields that the kind of part needs, and refuses those of the others.
func Check(with value.Value) error {
	merge, _ := with.Get("merge")
	own, known := usage[merge.Text]
	if !known {
		return nil
	}
	var problems []error
	state, _ := with.Get("state")
	for _, needed := range []string{own.find, own.text} {
		needless := needed == own.text && state.Text == "absent" && (own.find != "" || with.Has("match"))
		if needed != "" && !needless {
			problems = append(problems, kind.Needs(with, "merge: "+merge.Text, needed))
		}
	}
	for _, f := range with.Fields {
		if merges := takers(f.Name); merges != nil && f.Value.Kind != value.Null && !slices.Contains(merges, merge.Text) {
			problems = append(problems, diag.Errorf(f.At, "%s belongs to merge: %s, not %s: remove it", f.Name, strings.Join(merges, " or "), merge.Text))
		}
	}
	return errors.Join(append(problems, kind.Exclusive(with, "before", "after"), checkValue(merge.Text, with))...)
}

// checkValue refuses what the file's own format cannot hold.
func checkValue(merge string, with value.Value) error {
	v, _ := with.Get("value")
	switch {
	case merge == "json" && v.Any(notJSON):
		return diag.Errorf(v.At, "value must hold only UTF-8 text, and numbers as JSON writes them: put anything else in quotes")
	case merge == "ini":
		if err := checkINI(with); err != nil {
			return err
		}
	}
	if merge == "json" || v.Kind == value.Null {
		return nil
	}
	return field.Decode("value", v, new(oneLine))
}

func notJSON(v value.Value) bool {
	return v.Kind == value.Number && !json.Valid([]byte(v.Text)) || !utf8.ValidString(v.Text)
}

// checkINI refuses a section or a key that would not be found again once it is written.
func checkINI(with value.Value) error {
	section, _ := with.Get("section")
	key, _ := with.Get("key")
	separator, _ := with.Get("separator")
	if strings.HasPrefix(strings.TrimSpace(section.Text), "[") {
		return diag.Errorf(section.At, "section is the name alone: write it without its brackets")
	}
	name, p := strings.TrimSpace(key.Text), Part{Separator: oneLine(separator.Text)}
	parts := p.iniAssignment().FindStringSubmatch(name)
	if separator.Kind != value.Unknown && parts != nil && parts[2] != name || strings.IndexAny(name, "[#;") == 0 {
		return diag.Errorf(key.At, "key cannot hold the separator, or start as a section or a comment does")
	}
	return nil
}

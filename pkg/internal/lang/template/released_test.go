package template

import (
	"testing"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
)

// The tables cannot hold these, since their data would be read otherwise by the reference.
func TestWhatTheFirstReleaseRenderedAsJinjaDoesKeepsItsBytes(t *testing.T) {
	s := scope()
	s.Vars = yaml(`{gaps: [1, null], mode: 0644, huge: 99999999999999999999, ports: {80: http}, pinned: false, release: 0}`)
	for text, want := range map[string]string{
		"{{ vars.gaps | join(',') }}": "1,None", "{{ vars.mode == 644 }}": "False", "{{ vars.huge | int }}": "99999999999999999999",
		"{{ vars.ports.get(80) }} {{ vars.ports.get(81, '-') }}":                "http -",
		"{% if vars.pinned and facts.os.version > vars.release %}a{% endif %}b": "b",
	} {
		if got, err := render(t, "jinja", s, text); err != nil || got.Text != want {
			t.Errorf("%s: got %q, %v; want %q", text, got.Text, err, want)
		}
	}
	if got, err := expr.Eval("vars.pinned && facts.os.version == vars.release", s); err != nil || got.IsTrue() {
		t.Errorf("a placeholder behind a false condition gives %q, %v", got.Text, err)
	}
}

package usage

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMistakesAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		"f --hots a":                   "did you mean --host",
		"f --host=":                    "--host needs a value",
		"f --host --sudo":              "--host needs a value",
		"f --inventory a --hosts b":    "--inventory is given twice",
		"f --port 0":                   "from 1 to 65535",
		"f --sudo=false":               "--sudo takes no value",
		"f --password=not-to-be-shown": "unknown option --password;",
	} {
		_, err := ResolveCommand(new(Target), new(Resolve)).Parse(strings.Fields(line))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}

func TestOptionsReachAStageUnchanged(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("a-=\"' ,:\\\né")), 1, 8, -1)
	for seed := range 200 {
		given := rapid.Custom(func(t *rapid.T) Target {
			return Target{
				Host: text.Draw(t, "host"), Vars: rapid.SliceOfN(text, 1, 3).Draw(t, "vars"),
				Port: rapid.IntRange(0, 65535).Draw(t, "port"), Sudo: rapid.Bool().Draw(t, "sudo"),
			}
		}).Example(seed)
		file := text.Example(seed)
		var parsed Target
		operands, err := ResolveCommand(&parsed, new(Resolve)).Parse(append(Args(&given), "--", file))
		if err != nil || !reflect.DeepEqual(parsed, given) || !reflect.DeepEqual(operands, []string{file}) {
			t.Fatalf("%#v and %q became %#v and %q: %v", given, file, parsed, operands, err)
		}
	}
}

package cron

import "testing"

func TestSchedules(t *testing.T) {
	for text, valid := range map[string]bool{
		"* * * * *": true, " 0,30\t2-4/2 1 Jan mon-fri\n": true, "*/15 0 31 12 7": true, "*/60 */24 * * *": true, "@daily": true,
		"": false, "* * * *": false, "* * * * * *": false, "60 * * * *": false, "* 24 * * *": false, "* * 0 * *": false, "* * * 13 *": false,
		"5/10 * * * *": false, "*/0 * * * *": false, "*/90 * * * *": false, "9-3 * * * *": false, "1, * * * *": false, "* * * * monday": false, "+1 * * * *": false, "@often": false,
	} {
		if err := new(schedule).ParseField(text); (err == nil) != valid {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestAValueThatCronWouldChangeIsRefused(t *testing.T) {
	for text, want := range map[string]envValue{
		`say "hi" now`: `say "hi" now`, " x": `" x"`, `"a`: `'"a'`, "": `""`,
		`"a"`: "", `'a'`: "", "a ": "", "a\nb": "",
	} {
		var got envValue
		if err := got.ParseField(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}

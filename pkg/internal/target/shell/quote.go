package shell

import "strings"

var quoter = strings.NewReplacer(`'`, `'\''`, "\n", `'"$nl"'`)

// quote makes s one word of a request, on one line. It is the only way in
// which a value reaches the shell. No shell can hold a NUL, so [Session.Send] refuses one.
func quote(s string) string {
	return "'" + quoter.Replace(s) + "'"
}

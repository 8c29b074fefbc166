package main

import (
	"strings"
	"testing"
)

func TestOnlyAPlanWithoutRemovalsPassesUnchanged(t *testing.T) {
	const plan = `{"record":"begin","version":1}
{"record":"resource","recipe":"r","host":"web","id":"tool","type":"package","with":{"name":"tree","state":STATE}}
{"record":"run","mode":"MODE"}
{"record":"result","recipe":"r","host":"web","id":"tool","type":"package",EFFECT}
{"record":"end"}
`
	for _, c := range []struct{ state, mode, effect, objection string }{
		{`"present"`, "plan", `"change":"changed"`, ""},
		{`"absent"`, "plan", `"change":"none"`, ""},
		{`"absent"`, "plan", `"change":"changed"`, "tool may remove a package from web"},
		{`"absent"`, "plan", `"change":"none","unknown":true`, "may remove"},
		{`{"ref":{}}`, "plan", `"change":"changed"`, "may remove"},
		{`"present"`, "audit", `"status":"drift"`, "not a plan"},
	} {
		in := strings.NewReplacer("STATE", c.state, "MODE", c.mode, "EFFECT", c.effect).Replace(plan)
		var out strings.Builder
		if err := filter(strings.NewReader(in), &out); err != nil {
			t.Fatal(err)
		}
		if (out.String() == in) != (c.objection == "") || !strings.Contains(out.String(), c.objection) {
			t.Errorf("%v gave\n%s", c, &out)
		}
	}
}

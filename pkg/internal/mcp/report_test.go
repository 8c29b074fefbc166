package mcp

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/stream"
)

func TestAPlanNamesItsSubjectsAndCarriesWarnings(t *testing.T) {
	plan, err := planOffline(context.Background(), offlineRequest{Target: "debian12", manifest: manifest{`version: 1
vars: {root: {value: /srv}, site: {value: "/{{ vars.root }}"}}
resources: [{id: site, type: directory, with: {path: "/srv{{ vars.site }}"}}, {id: motd, type: file, with: {path: /motd, content: ""}}]`}})
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, string(plan), `"subject":"/motd"`, `"warnings":[{"message":`)
}

func TestSubjectsAndCausesDoNotGiveAwayTheLogin(t *testing.T) {
	v := newPrivacyFilter(&stream.SSH{Address: "10.0.0.11", User: "deploy"})
	subject, why := stream.Subject{Name: "/home/deploy/x"}, stream.Explanation{Cause: "/home/deploy is missing", Output: "at 10.0.0.11"}
	for _, r := range []stream.Record{stream.Result{Subject: subject, Explanation: why}, stream.Finding{Subject: subject, Explanation: why}} {
		if got := fmt.Sprintf("%+v", v.record(r)); strings.Count(got, hidden) != 3 {
			t.Error(got)
		}
	}
}

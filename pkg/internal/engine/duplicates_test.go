package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// duplicates returns two resources, one and two, that declare the same. Only the second has anything more.
func duplicates(declared, more string) string {
	return fmt.Sprintf("- {id: one, %s}\n- {id: two, %[1]s, %s}\n", declared, more)
}

const sameFile = "type: file, with: {path: /srv/f, content: x}"

func TestAChangeCountsForEachResourceThatDeclaresIt(t *testing.T) {
	for name, declared := range map[string]string{
		"an owned thing": sameFile,
		"a shared thing": "type: file_merge, with: {path: /srv/f, create: true, merge: line, line: x}",
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			recipe := duplicates(declared, "notify: [h]") + command("c", "on_change: [two]") + restartsA
			m.want(m.plan(recipe), "one=changed two=ok c=? pending:h success")
			m.want(m.apply(recipe), "one=changed two=ok c=changed h=Succeeded success")
			m.want(m.apply(recipe), "one=ok two=ok c=skipped success")
		})
	}
}

func TestADuplicatesWorkIsOwedFromTheFirstChange(t *testing.T) {
	m := newMachine(t)
	recipe := "- {id: one, " + sameFile + "}\n" + command("between", "") + "- {id: two, notify: [h], " + sameFile + "}\n" + command("c", "on_change: [two]") + restartsA
	m.broken["between"] = errBroken
	m.want(m.apply(recipe), "one=changed between=failed two=blocked c=blocked pending:h apply_failed")
	clear(m.broken)
	m.want(m.apply(recipe), "one=ok between=changed two=ok c=changed h=Succeeded success")
}

func TestARevertRepeatsADuplicatesRestart(t *testing.T) {
	m := newMachine(t)
	m.revert(m.want(m.apply(duplicates(sameFile, "notify: [h]")+restartsA), "one=changed two=ok h=Succeeded success"), false)
	m.wantRan("restart a.service")
}

func TestOnlyADuplicateThatAppliesIsNotified(t *testing.T) {
	m := newMachine(t)
	skipped := duplicates(sameFile, `notify: [h], when: 'facts.os.family == "redhat"'`) + restartsA
	m.want(m.apply(skipped), "one=changed two=skipped success")
	m.want(m.apply(skipped), "one=ok two=skipped success")

	m.Write("/srv/g", "b\n")
	m.want(m.apply("- {id: one, type: file_merge, with: {path: /srv/g, merge: line, line: a}}\n"+
		"- {id: two, type: file_merge, notify: [h], with: {path: /srv/g, merge: line, line: b}}\n"+restartsA), "one=changed two=ok success")
}

func TestACommandHandlerDoesNotPayForAnothersWork(t *testing.T) {
	m := newMachine(t)
	component := "version: 1\ninputs: {word: {type: string}}\nresources: [{id: f, notify: [h], " + sameFile + "}]\n" +
		"handlers: [{id: h, command: {program: /bin/do, args: ['{{ vars.word }}']}}]\n"
	m.must(os.WriteFile(filepath.Join(m.dir, "part.yaml"), []byte(component), 0o644))
	const recipe = "- {id: a, use: part.yaml, with: {word: first}}\n- {id: b, use: part.yaml, with: {word: second}}\n"
	m.broken["second"] = errBroken
	m.apply(recipe)
	m.wantRan("first, second")
	clear(m.broken)
	m.apply(recipe)
	m.wantRan("first, second")
	m.apply(recipe)
	m.wantRan("")
}

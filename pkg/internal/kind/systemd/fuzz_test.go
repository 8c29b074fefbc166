package systemd

import (
	"strings"
	"testing"
)

func FuzzAUnitHasItsStatesOrIsAnError(f *testing.F) {
	f.Add("LoadState=loaded\nActiveState=active\nUnitFileState=enabled\nNeedDaemonReload=no\nActiveTrigger=a.socket\n\nlog line\n")
	f.Fuzz(func(t *testing.T, shown string) {
		if unit, err := parseUnit("a.service", shown); err == nil && (unit.LoadState == "" || unit.ActiveState == "") {
			t.Errorf("the unit is %+v", unit)
		}
		if a := parseJobOutput(shown); len(a.messages) > len(shown) {
			t.Errorf("the account is %+v", a)
		}
	})
}

func FuzzAUnitsNameIsOneSafeWord(f *testing.F) {
	f.Add("getty@tty1.service")
	f.Fuzz(func(t *testing.T, written string) {
		var name UnitName
		if name.ParseField(written) == nil && strings.ContainsAny(name.Full(), " \t\n\x00/*?[") {
			t.Errorf("%q passes as %q", written, name.Full())
		}
	})
}

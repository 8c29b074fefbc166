package systemd

import (
	"strings"
	"testing"
)

func TestANameIsExactlyOneUnit(t *testing.T) {
	for text, full := range map[string]string{
		"nginx": "nginx.service", "backup.timer": "backup.timer", "php8.2-fpm": "php8.2-fpm.service",
		"getty@tty2": "getty@tty2.service", `srv-a\x2db.mount`: `srv-a\x2db.mount`, "-.mount": "-.mount",
		"": "", "ng*": "", "a b": "", "--now": "", "/home": "", "getty@": "", "getty@.service": "", "a\n": "", "é": "",
		strings.Repeat("a", 248): "",
	} {
		var name UnitName
		if err := name.ParseField(text); (err == nil) != (full != "") || err == nil && name.Full() != full {
			t.Errorf("%q gives %q, %v; want %q", text, name.Full(), err, full)
		}
	}
}

func TestInputIsWhatTheManagerReads(t *testing.T) {
	const etc = "/etc/systemd/system/"
	roots := []string{"/etc/systemd/system", "/lib/systemd/system"}
	for _, c := range []struct {
		path, unit string
		is         bool
	}{
		{etc + "app.service", "app.service", true},
		{"/usr/lib/systemd/system/app.timer", "app.timer", true},
		{etc + "app.service.d/limits.conf", "app.service", true},
		{etc + "app@one.service.d/limits.conf", "app@one.service", true},
		{etc + "app@.service", "", true},
		{etc + "app@.service.d/limits.conf", "", true},
		{etc + "service.d/limits.conf", "", true},
		{etc + "app-.service.d/limits.conf", "", true},
		{etc + "multi-user.target.wants/app.service", "", true},
		{"/etc/systemd/system.conf", "", true},
		{"/etc/systemd/system.conf.d/limits.conf", "", true},
		{etc + "app.service.bak", "", false},
		{etc + "app.service.d", "", false},
		{etc + "app.service.d/README", "", false},
		{etc + "notes/app.service", "", false},
		{"/etc/systemd/user/app.service", "", false},
		{"/etc/systemd/journald.conf", "", false},
		{"/srv/system.conf", "", false},
	} {
		if unit, is := Input(c.path, roots); unit != c.unit || is != c.is {
			t.Errorf("Input(%s) = %q, %v; want %q, %v", c.path, unit, is, c.unit, c.is)
		}
		if c.is && !MayBeInput(c.path) {
			t.Errorf("MayBeInput(%s) overlooks input", c.path)
		}
	}
	if MayBeInput("/etc/nginx/conf.d/site.conf") {
		t.Error("an ordinary drop-in is taken for input")
	}
}

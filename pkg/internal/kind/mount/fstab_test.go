package mount

import (
	"strings"
	"testing"
)

func TestOnlyTheManagedLineChanges(t *testing.T) {
	const others = "# comment\r\n\r\nUUID=ab-12  /  ext4  errors=remount-ro  0 1\r\n"
	e := entry{"LABEL=my data", "/srv/my data", "ext4", "noatime"}
	const line = `LABEL=my\040data /srv/my\040data ext4 noatime 0 0` + "\r\n"
	for _, c := range []struct{ old, present, absent string }{
		{others + "none /x tmpfs", others + "none /x tmpfs\r\n" + line, others + "none /x tmpfs"},
		{others + "/dev/a\t/srv/my\\040data/\text4\tro\t1 2 # mine", others + "LABEL=my\\040data\t/srv/my\\040data/\text4\tnoatime\t1 2 # mine", others},
		{"/dev/a /srv/my\\040data xfs\n", "LABEL=my\\040data /srv/my\\040data ext4 noatime\n", ""},
		{others + "b /srv/my\\040data/in x\n", others + line + "b /srv/my\\040data/in x\n", others + "b /srv/my\\040data/in x\n"},
	} {
		for want, present := range map[string]bool{c.present: true, c.absent: false} {
			if got, err := e.into([]byte(c.old), present); err != nil || string(got) != want {
				t.Errorf("%q became %q (%v), want %q", c.old, got, err, want)
			}
		}
	}
	for old, says := range map[string]string{others + "half /line\n": "line 4 is not understood", line + others + line: "lines 1 and 5"} {
		if _, err := e.into([]byte(old), true); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q gives %v, want %q", old, err, says)
		}
	}
}

func FuzzFstab(f *testing.F) {
	f.Add("a /b c d 0 0\n# e\n", "/b", "36 35 98:0 / /m rw shared:1 - ext3 /dev/root rw,size=1k")
	f.Fuzz(func(t *testing.T, fstab, declared, table string) {
		for _, mounted := range parseTable(table) {
			mounted.hasOptions(table)
		}
		if new(device).ParseField(declared) != nil {
			return
		}
		e := entry{declared, "/b", "ext4", "ro"}
		if once, err := e.into([]byte(fstab), true); err == nil && *listedAt(once, "/b") != e {
			t.Errorf("%q became %q", fstab, once)
		}
	})
}

func TestAReportOfALineLeavesOutItsPassword(t *testing.T) {
	listed := listedAt([]byte("//nas/share /srv/share cifs user=ann,password=hun,,ter2,ro 0 0\n"), "/srv/share")
	if got, want := listed.String(), "//nas/share cifs user=ann,password=...,ro"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

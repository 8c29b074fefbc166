package capture

import "testing"

func TestNoTwoPathsShareANameInTheFolder(t *testing.T) {
	f := &Folder{taken: map[string]string{}}
	for _, c := range [][2]string{
		{"/etc/a b", "files/etc/a_b"},
		{"/etc/a_b/c", "files/etc/a_b-2/c"},
		{"/etc/a_b/d", "files/etc/a_b-2/d"},
		{"/etc/A_B", "files/etc/A_B-3"},
		{"/etc/{{ x }}", "files/etc/___x___"},
		{"/opt/.gitignore", "files/opt/dot.gitignore"},
	} {
		if got := f.place(filesDir, c[0], ""); got != c[1] {
			t.Errorf("%s is kept as %s, want %s", c[0], got, c[1])
		}
	}
}

package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// sh runs a script in a new folder, and returns the folder.
func sh(t *testing.T, script string) string {
	t.Helper()
	dir := t.TempDir()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

// describe lists a tree: dir/, link->target, file=content, and *file=content if it is executable.
func describe(t *testing.T, tree *Tree, err error) string {
	t.Helper()
	if err != nil {
		return "error: " + err.Error()
	}
	var all []string
	for _, e := range tree.Entries {
		var line strings.Builder
		switch e.Type {
		case Directory:
			line.WriteString(e.Name + "/")
		case Link:
			line.WriteString(e.Name + "->" + e.Target)
		case File:
			if e.Executable {
				line.WriteString("*")
			}
			line.WriteString(e.Name + "=")
			if err := tree.Copy(&line, e); err != nil {
				t.Fatal(err)
			}
		}
		all = append(all, line.String())
	}
	return strings.Join(all, "|")
}

func opened(t *testing.T, r Ref, pick Selection) string {
	t.Helper()
	tree, err := new(Store).Tree(t.Context(), r, pick, nil)
	return describe(t, tree, err)
}

func wantError(t *testing.T, got any, part string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), part) {
		t.Errorf("got %.300v, want an error with %q", got, part)
	}
}

func TestEveryFormatGivesTheSameTree(t *testing.T) {
	dir := sh(t, `mkdir -p src/app/bin src/app/empty src/app/logs; cd src/app
		printf run >bin/run; chmod 700 bin/run; printf a >'a b'; ln 'a b' hard; printf dash >./-rf; printf nl >'new
line'; ln -s /etc/app link; printf log >logs/x; cd ..
		tar cf ../plain app; tar czf ../gzip app; tar cjf ../bzip2 app; tar cJf ../xz app; tar --zstd -cf ../zstd app
		tar --format=pax -cf ../pax app; zip -qry ../a.zip app; ln -s src ../current`)
	want := "-rf=dash|a b=a|bin/|*bin/run=run|empty/|hard=a|link->/etc/app|new\nline=nl"
	for _, name := range strings.Fields("src current plain gzip bzip2 xz zstd pax a.zip") {
		if got := opened(t, Ref{Path: filepath.Join(dir, name)}, Selection{1, Patterns{"logs/**"}}); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

// tarOf packs members that are written as describe lists them, or as name=>hard link's target, or as name!.
func tarOf(members string) []byte {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for member := range strings.SplitSeq(members, "|") {
		h, content := tar.Header{Name: member, Typeflag: tar.TypeDir, Format: tar.FormatGNU}, ""
		if name, target, ok := strings.Cut(member, "->"); ok {
			h.Name, h.Linkname, h.Typeflag = name, target, tar.TypeSymlink
		} else if name, target, ok := strings.Cut(member, "=>"); ok {
			h.Name, h.Linkname, h.Typeflag = name, target, tar.TypeLink
		} else if name, text, ok := strings.Cut(member, "="); ok {
			h.Name, h.Size, h.Typeflag, content = name, int64(len(text)), tar.TypeReg, text
		} else if name, ok := strings.CutSuffix(member, "!"); ok {
			h.Name, h.Typeflag = name, tar.TypeChar
		}
		w.WriteHeader(&h)
		w.Write([]byte(content))
	}
	w.Close()
	return packed.Bytes()
}

func saved(t *testing.T, content []byte) Ref {
	path := filepath.Join(t.TempDir(), "archive")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return Ref{Path: path}
}

func TestMembers(t *testing.T) {
	for _, c := range []struct {
		members   string
		pick      Selection
		want, err string
	}{
		{members: "./|./a/b/c=1", want: "a/|a/b/|a/b/c=1"},
		{members: "a=1|a=2|d/|d/", want: "a=2|d/"},
		{members: "a=1|b=>a|a=2", want: "a=2|b=1"},
		{members: "a->/etc/passwd|a=mine", want: "a=mine"},
		{members: "out->../../shared|abs->/etc", want: "abs->/etc|out->../../shared"},
		{members: "caf\xe9=1", want: "caf\xe9=1"},
		{members: "BZh9=1", want: "BZh9=1"},
		{members: "top/a=1|top/b=>top/a|README=x", pick: Selection{1, Patterns{"a"}}, want: "b=1"},
		{members: "./top/a=1", pick: Selection{Strip: 2}, want: "a=1"},
		{members: "dev/null!|a=1", pick: Selection{Exclude: Patterns{"dev"}}, want: "a=1"},
		{members: "a.log=1|d/b.log=2", pick: Selection{Exclude: Patterns{"*.log"}}, want: "d/|d/b.log=2"},
		{members: "a.log=1|d/b.log=2", pick: Selection{Exclude: Patterns{"**/*.log"}}, want: "d/"},
		{members: "../a=1", err: "would land outside"},
		{members: "../a=1", pick: Selection{Strip: 1}, err: "would land outside"},
		{members: "d/../../a=1", err: "would land outside"},
		{members: "/etc/a=1", err: "would land outside"},
		{members: "l->/etc|l/passwd=1", err: `lies below "l"`},
		{members: "l->/etc|l/d/passwd=1", err: `lies below "l"`},
		{members: "l/passwd=1|l->/etc", err: "both as a directory"},
		{members: "a=>/etc/shadow", err: "is a hard link to"},
		{members: "a=>../b", err: "is a hard link to"},
		{members: "null!", err: "is a device"},
		{members: "l->", err: "target that Linux does not allow"},
		{members: strings.Repeat("n", 256) + "=1", err: "name that Linux does not allow"},
		{members: "top/|top/a=1", pick: Selection{Strip: 2}, err: "leaves nothing"},
	} {
		got := opened(t, saved(t, tarOf(c.members)), c.pick)
		if c.err != "" {
			wantError(t, got, c.err)
		} else if got != c.want {
			t.Errorf("%q: got %q, want %q", c.members, got, c.want)
		}
	}
}

func TestZipNames(t *testing.T) {
	for name, want := range map[string]string{`d\a`: "d/|d/a=", `..\a`: "would land outside", "/a": "would land outside"} {
		var packed bytes.Buffer
		w := zip.NewWriter(&packed)
		w.Create(name)
		w.Close()
		if got := opened(t, saved(t, packed.Bytes()), Selection{}); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestWhatIsNoWholeArchive(t *testing.T) {
	dir := sh(t, `seq 5000 >a; seq 10 >b; tar cf t b a; head -c 1024 t >between; head -c 3000 t >within
		for z in gzip bzip2 xz zstd; do $z <t | head -c 500 >$z; done
		gzip <t >whole; head -c $(($(wc -c <whole) - 8)) whole >checksum; printf 12345678 >>checksum
		gzip <a >single; : >empty; mkfifo pipe; zip -qP secret locked.zip a; mkdir d; mkfifo d/pipe`)
	for names, want := range map[string]string{
		"between within gzip bzip2 xz zstd": "cut short",
		"checksum":                          "invalid checksum",
		"a b single empty pipe":             "it is not a folder, a zip, or a tar",
		"locked.zip":                        "is encrypted",
		"d":                                 "a pipe",
		"missing":                           "no such file",
	} {
		for name := range strings.FieldsSeq(names) {
			wantError(t, name+" "+opened(t, Ref{Path: filepath.Join(dir, name)}, Selection{}), want)
		}
	}
}

func TestLimits(t *testing.T) {
	before := limits
	defer func() { limits = before }()
	limits.entries, limits.bytes = 10, 1<<20
	scratch := t.TempDir()
	dir := sh(t, `mkdir big many; head -c 600000 /dev/zero >big/a; ln big/a big/b; tar czf big.tgz big; zip -qr big.zip big
		(cd many; seq 11 | xargs touch); tar cf many.tar many; zip -qr many.zip many`)
	t.Setenv("TMPDIR", scratch)
	for _, name := range strings.Fields("big big.tgz big.zip") {
		wantError(t, opened(t, Ref{Path: filepath.Join(dir, name)}, Selection{}), "more than 1 MiB")
	}
	for _, name := range strings.Fields("many many.tar many.zip") {
		wantError(t, opened(t, Ref{Path: filepath.Join(dir, name)}, Selection{}), "more than 10 entries")
	}
	wantError(t, opened(t, saved(t, tarOf(strings.Repeat("d/", 11)+"a=1")), Selection{}), "more than 10 entries")
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAFileThatChangesIsNotSent(t *testing.T) {
	dir := sh(t, "printf one >a")
	var store Store
	tree, err := store.Tree(t.Context(), Ref{Path: dir}, Selection{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	os.WriteFile(filepath.Join(dir, "a"), []byte("two"), 0o600)
	wantError(t, tree.Copy(new(bytes.Buffer), tree.Entries[0]), "changed during the run")
	if again, _ := store.Tree(t.Context(), Ref{Path: dir}, Selection{}, nil); again != tree {
		t.Error("a second host got another manifest")
	}
	if fresh, _ := new(Store).Tree(t.Context(), Ref{Path: dir}, Selection{}, nil); fresh.Digest() == tree.Digest() {
		t.Error("the digest does not cover content")
	}
}

func FuzzArchive(f *testing.F) {
	f.Add(tarOf("d/|d/a=1|b=>d/a|l->d"))
	f.Fuzz(func(t *testing.T, content []byte) {
		before := limits
		defer func() { limits = before }()
		limits.bytes = 1 << 20
		tree, err := new(Store).Tree(t.Context(), saved(t, content), Selection{}, nil)
		if err != nil {
			return
		}
		defer tree.spool.Close()
		for _, e := range tree.Entries {
			parent, known := tree.Find(filepath.Dir(e.Name))
			if !filepath.IsLocal(e.Name) || strings.Contains(e.Name, "/") && (!known || tree.Entries[parent].Type != Directory) {
				t.Errorf("%q is not inside the tree", e.Name)
			}
		}
	})
}

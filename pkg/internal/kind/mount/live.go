package mount

import (
	_ "embed"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed read.sh
var readScript string

// live is a mount as the kernel shows it. Its Options are those of the mount point, and then of the file system.
type live struct {
	entry
	// flags are the options of the mount point alone.
	flags string
	// partial says that it shows a part of a file system that no option names, as a bind mount does.
	partial bool
}

// table asks for the topmost mount at each mount point. Its only key is "".
var table = &host.Probe[map[string]*live]{
	Script: readScript,
	Request: func(*host.State, []string) shell.Request {
		return shell.Request{Function: "mount_table", Limit: 32 << 20}
	},
	Parse: func(_ *host.State, r shell.Reply, _ []string, answer func(string, map[string]*live, error)) {
		if r.Status != 0 {
			answer("", nil, errors.New("cannot list the target's mounts: "+shell.Cause(r.Text(""))))
			return
		}
		answer("", parseTable(r.Text("")), nil)
	},
}

// parseTable reads the format of proc_pid_mountinfo(5).
func parseTable(text string) map[string]*live {
	mounts := map[string]*live{}
	for line := range strings.Lines(text) {
		own, shared, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " - ")
		if a, b := strings.Split(own, " "), strings.Split(shared, " "); len(a) >= 6 && len(b) >= 3 {
			_, ofFileSystem, _ := strings.Cut(b[2], ",")
			point := unescape(a[4])
			mounts[point] = &live{
				entry: entry{unescape(b[1]), point, b[0], strings.TrimSuffix(a[5]+","+unescape(ofFileSystem), ",")},
				flags: a[5], partial: a[3] != "/" && !slices.Contains(strings.Split(ofFileSystem, ","), "subvol="+a[3]),
			}
		}
	}
	return mounts
}

func mountedAt(s *host.State, point string) (*live, error) {
	mounts, err := table.Get(s, "")
	return mounts[point], err
}

// sources asks whether a mount point shows a device. A key is the two, with a line break between.
var sources = &host.Probe[bool]{
	Script: readScript,
	Request: func(_ *host.State, keys []string) shell.Request {
		return shell.Request{Function: "mount_sources", Args: strings.Split(strings.Join(keys, "\n"), "\n")}
	},
	Parse: func(_ *host.State, r shell.Reply, keys []string, answer func(string, bool, error)) {
		for i, key := range keys {
			answer(key, r.Text(strconv.Itoa(i)) != "", nil)
		}
	},
}

// askSource asks in advance what is needs, for a device that the kernel may know by another name.
func (e entry) askSource(q *host.Query) {
	if e.hasOtherNames() {
		sources.Ask(q, e.Device+"\n"+e.Path)
	}
}

func (e entry) hasOtherNames() bool {
	return strings.HasPrefix(e.Device, "/") || strings.Contains(e.Device, "=")
}

func (e entry) binds() bool {
	options := strings.Split(e.Options, ",")
	return slices.Contains(options, "bind") || slices.Contains(options, "rbind")
}

// is reports whether the mount is of the entry's device and type.
func (l *live) is(s *host.State, e entry) (bool, error) {
	// The kernel says nfs4 for nfs, and fuseblk for any driver of that sort.
	typed := e.FSType == "auto" || e.binds() || l.FSType == "fuseblk" ||
		slices.ContainsFunc(strings.Split(e.FSType, ","), func(fstype string) bool { return fstype == l.FSType || fstype == "nfs" && l.FSType == "nfs4" })
	switch {
	case !typed:
		return false, nil
	case e.hasOtherNames():
		return sources.Get(s, e.Device+"\n"+e.Path)
	}
	// A file system in memory has no device, and replacing it for its name would lose what is in it.
	return l.FSType == "tmpfs" || strings.TrimRight(l.Device, "/") == strings.TrimRight(e.Device, "/"), nil
}

// restrictions pairs each flag that every file system shows with the option that takes it back.
var restrictions = [][2]string{{"ro", "rw"}, {"nosuid", "suid"}, {"nodev", "dev"}, {"noexec", "exec"}}

// flagsOf returns, for each of the restrictions, the one of its pair that the options come to.
func flagsOf(options string) (flags []string) {
	for _, pair := range restrictions {
		flag := pair[1]
		for option := range strings.SplitSeq(options, ",") {
			implied := (option == "user" || option == "users") && pair[0] != "ro" || (option == "owner" || option == "group") && (pair[0] == "nosuid" || pair[0] == "nodev")
			if option == pair[0] || implied {
				flag = pair[0]
			} else if option == pair[1] {
				flag = pair[1]
			}
		}
		flags = append(flags, flag)
	}
	return flags
}

// has reports whether the mount has the options, as far as the kernel's spelling of them can be foreseen.
// A restriction that is not asked for counts only if it is ro, since some file systems add their own.
func (l *live) has(options string) bool {
	want, have := strings.Split(options, ","), strings.Split(l.Options, ",")
	for i, flag := range flagsOf(options) {
		if flagsOf(l.Options)[i] != flag && (flag == restrictions[i][0] || flag == "rw" || slices.Contains(want, flag)) {
			return false
		}
	}
	return (!slices.Contains(want, "noatime") || slices.Contains(have, "noatime")) &&
		(l.FSType != "tmpfs" || sizeOf(want) == 0 || sizeOf(have) == sizeOf(want))
}

// sizeOf returns the size of a tmpfs in pages of 64 KiB, the largest to which it is rounded, or 0 if it is not given in bytes.
func sizeOf(options []string) (pages uint64) {
	const page = 64 << 10
	for _, option := range options {
		if size, is := strings.CutPrefix(strings.ToLower(option), "size="); is {
			digits := strings.TrimRight(size, "kmgt")
			n, _ := strconv.ParseUint(digits, 10, 64)
			if unit := size[len(digits):]; unit != "" {
				n <<= 10 * (1 + strings.Index("kmgt", unit[:1]))
			}
			pages = (n + page - 1) / page
		}
	}
	return pages
}

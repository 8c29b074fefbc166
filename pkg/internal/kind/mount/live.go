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

// askSource asks ahead for [live.isOf], if the kernel may know the device by another name.
func (e entry) askSource(q *host.Query) {
	if e.hasOtherNames() {
		sources.Ask(q, e.Device+"\n"+e.Path)
	}
}

func (e entry) hasOtherNames() bool {
	return strings.HasPrefix(e.Device, "/") || strings.Contains(e.Device, "=")
}

func (e entry) has(option string) bool { return slices.Contains(strings.Split(e.Options, ","), option) }

func (e entry) binds() bool { return e.has("bind") || e.has("rbind") }

// awaitsAccess reports whether systemd holds the mount point, to mount the entry when it is first used.
func (l *live) awaitsAccess(e entry) bool {
	return l.FSType == "autofs" && e.has("x-systemd.automount")
}

// isOf reports whether the mount is of the entry's device and type.
func (l *live) isOf(s *host.State, e entry) (bool, error) {
	// The kernel says nfs4 for nfs, and fuseblk for any driver of that sort.
	sameType := e.FSType == "auto" || e.binds() || l.FSType == "fuseblk" ||
		slices.ContainsFunc(strings.Split(e.FSType, ","), func(fstype string) bool { return fstype == l.FSType || fstype == "nfs" && l.FSType == "nfs4" })
	switch {
	case l.awaitsAccess(e):
		return true, nil
	case !sameType:
		return false, nil
	case e.hasOtherNames():
		return sources.Get(s, e.Device+"\n"+e.Path)
	}
	// A file system in memory has no device, and replacing it for its name would lose what is in it.
	return l.FSType == "tmpfs" || strings.TrimRight(l.Device, "/") == strings.TrimRight(e.Device, "/"), nil
}

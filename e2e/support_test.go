package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sinter/sinter/e2e/harness"
)

// reportDocument is what tests read of a plan, apply or audit document.
type reportDocument struct {
	Status    string
	Resources []struct {
		ID, Type, Status, Execution, Change, Verification string
		Unknown                                           bool
		Details                                           json.RawMessage
	}
}

func reportOf(r harness.Result) (d reportDocument) {
	r.Decode(&d)
	return d
}

// changed lists the resources that were changed, or would be.
func (d reportDocument) changed() (ids []string) {
	for _, r := range d.Resources {
		if r.Change == "changed" {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

// recipeOf makes a recipe of resources that are each written as one YAML flow map.
func recipeOf(resources ...string) string {
	return "version: 1\nresources: [\n  " + strings.Join(resources, ",\n  ") + "\n]\n"
}

// treeOf describes all that is below root, a line for each entry.
func treeOf(t interface{ Fatal(...any) }, root string) string {
	var lines []string
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := os.Lstat(path)
		if err != nil {
			return err
		}
		stat, detail := info.Sys().(*syscall.Stat_t), ""
		if info.Mode().IsRegular() {
			var content []byte
			content, err = os.ReadFile(path)
			detail = fmt.Sprintf("%.8x %d", sha256.Sum256(content), info.ModTime().UnixNano())
		} else if info.Mode().Type() == fs.ModeSymlink {
			detail, err = os.Readlink(path)
		}
		lines = append(lines, fmt.Sprintf("%q %v %d:%d %s", strings.TrimPrefix(path, root), info.Mode(), stat.Uid, stat.Gid, detail))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(lines, "\n")
}

// sessionMembers returns the live processes of the session that a test's command leads, by id.
func sessionMembers(leader int) map[int]string {
	members := map[int]string{}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		open, end := slices.Index(stat, '('), strings.LastIndexByte(string(stat), ')')
		if fields := strings.Fields(string(stat[end+1:])); len(fields) > 3 && fields[0] != "Z" && fields[3] == strconv.Itoa(leader) {
			pid, _ := strconv.Atoi(strings.TrimSpace(string(stat[:open])))
			members[pid] = string(stat[open+1 : end])
		}
	}
	return members
}

// eventually waits for something that must happen, however slow the machine.
func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

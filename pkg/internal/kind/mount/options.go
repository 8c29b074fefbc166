package mount

import (
	"slices"
	"strconv"
	"strings"
)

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

// hasOptions reports whether the mount has the options, as far as the kernel's spelling of them can be foreseen.
// A restriction that is not asked for counts only if it is ro, since some file systems add their own.
func (l *live) hasOptions(options string) bool {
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

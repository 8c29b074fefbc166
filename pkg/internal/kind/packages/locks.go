package packages

// LockedByDnf returns the packages that the version locks of dnf 4 and dnf 5 hold, given the text of their files.
func LockedByDnf(list4, toml5 string) []string {
	return append(lockedByDnf4(list4), lockedByDnf5(toml5)...)
}

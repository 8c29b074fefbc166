# shellcheck shell=sh

# footprint DIRECTORY prints a digest of the inode and time of last change of all that is in it. A rename changes those times too.
# Names are left out because the sort of uutils refuses one that is not UTF-8. If sort fails, the session's mark makes the digest unlike any other.
footprint() {
	command -v find >/dev/null && command -v sort >/dev/null && enter "$1" || return
	find . -xdev -printf '%i %C@\n' 2>&1 | { sort || echo "${mark:?}"; } | sha256sum
}

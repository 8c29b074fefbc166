# shellcheck shell=sh

# footprint DIRECTORY prints a digest of the name, inode and time of last change of all that is in it.
footprint() {
	command -v find >/dev/null && command -v sort >/dev/null && enter "$1" || return
	find . -xdev -printf '%p %i %C@\0' 2>&1 | sort -z | sha256sum
}

# shellcheck shell=sh

# sysctl_write NAME VALUE OLD sets a running value. The shell's own printf does not say why a write failed, and cat does.
# The kernel takes a row of numbers one by one, so those before the one that it refuses are put back.
sysctl_write() {
	printf '%s\n' "$2" | cat >"/proc/sys/$1" && return
	case $2 in *' '*) printf '%s\n' "$3" 2>/dev/null >"/proc/sys/$1" ;; esac
	return 1
}

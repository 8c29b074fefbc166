# shellcheck shell=sh

# sysctl_write NAME VALUE sets a running value. The shell's own printf does not say why a write failed, and cat does.
sysctl_write() {
	printf '%s\n' "$2" | cat >"/proc/sys/$1"
}

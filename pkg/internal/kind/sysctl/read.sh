# shellcheck shell=sh

# sysctl_values NAME... prints each setting that exists, under its place in the list.
# The shell's own read takes a byte at a time, and the kernel gives a number only to the first read.
sysctl_values() {
	place=0
	for setting; do
		if [ -f "/proc/sys/$setting" ]; then
			part "$place"
			cat -- "/proc/sys/$setting" || part "$place failed"
		fi
		place=$((place + 1))
	done
}

# sysctl_files prints the path of each file that systemd reads at boot, a NUL, and its lines that are no comments.
sysctl_files() {
	for conf in /etc/sysctl.d/*.conf /run/sysctl.d/*.conf /usr/local/lib/sysctl.d/*.conf /usr/lib/sysctl.d/*.conf; do
		[ -e "$conf" ] || continue
		part file
		printf '%s\0' "$conf"
		if [ ! -f "$conf" ] || [ ! -r "$conf" ]; then continue; fi
		while read -r line || [ -n "$line" ]; do
			case $line in '#'* | ';'*) ;; *) printf '%s\n' "$line" ;; esac
		done <"$conf"
	done
}

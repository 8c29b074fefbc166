# shellcheck shell=sh

# mount_table prints the kernel's table of mounts.
mount_table() {
	cat /proc/self/mountinfo
}

# mount_sources DEVICE PATH ... prints for each pair, under its place in the list, whether the path shows the device.
# Findmnt knows tags and links. A bind mount is the same file, and a loop device has it as its backing.
mount_sources() {
	place=0
	while [ $# -gt 0 ]; do
		part "$place"
		# shellcheck disable=SC3013 # dash and bash have it
		if [ "$1" -ef "$2" ] || findmnt --source "$1" --mountpoint "$2" >/dev/null 2>&1; then
			echo yes
		elif [ -f "$1" ]; then
			for loop in $(losetup --noheadings --output NAME --associated "$1"); do
				! findmnt --source "$loop" --mountpoint "$2" >/dev/null || echo yes
			done
		fi
		shift 2
		place=$((place + 1))
	done
}

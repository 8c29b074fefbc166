# shellcheck shell=sh
# Reading a host. Nothing in this file changes anything.

# The format of an entry's stamp: what must still hold for it to be as observed.
stamp_format='%f:%u:%g:%d:%i:%s:%.9Y'

# hello TOOL... describes the platform and the account, and names the tools that are missing.
hello() {
	part missing
	for tool; do
		command -v "$tool" >/dev/null || echo "$tool"
	done
	# Under sudo the environment is empty, and the account is root.
	[ -n "${HOME:-}" ] || HOME=~root
	export HOME
	part home
	printf %s "$HOME"
	part systemd
	[ ! -d /run/systemd/system ] || echo running
	part ids
	uid=$(id -u) && echo "$uid" && id -g
	part uname
	uname -nm
	part release
	if [ -e /etc/os-release ]; then cat /etc/os-release; else cat /usr/lib/os-release; fi 2>/dev/null
}

# batch LABEL COMMAND... runs a command, and sends its complaints as a section of their own.
batch() {
	label=$1
	shift
	part "$label"
	complaints=$("$@" 2>&1 >&7)
	part "$label-errors"
	printf %s "$complaints"
}

# look COUNT PATH... describes every path, and digests those of the first COUNT that are files.
look() {
	count=$1
	shift
	batch entries stat --printf "$stamp_format %n\\0" -- "$@"
	# These lists hold references such as "${12}", never the paths themselves.
	files='' links='' n=0
	for path; do
		n=$((n + 1))
		if [ -L "$path" ]; then
			links="$links \"\${$n}\""
			part link
			printf %s "$path"
		elif [ "$n" -le "$count" ] && [ -f "$path" ]; then
			files="$files \"\${$n}\""
		fi
	done
	[ -z "$links" ] || eval "batch targets readlink -z -- $links"
	[ -z "$files" ] || eval "batch digests sha256sum -z -- $files"
}

# enter DIRECTORY pins a directory by making it the working one. It fails if
# the way there now passes a link, however briefly the link existed.
enter() {
	if ! cd -P -- "$1" 2>/dev/null; then
		echo "cannot enter $1"
		return 1
	fi
	[ "$PWD" = "$1" ] && return
	echo "$1 was replaced by a link after it was observed"
	return 1
}

# list DIRECTORY prints the names in it.
list() {
	enter "$1" || return
	if [ ! -r . ]; then
		echo "Permission denied"
		return 1
	fi
	part names
	for name in * .*; do
		if [ -e "$name" ] || [ -L "$name" ]; then printf '%s\0' "$name"; fi
	done
}

# show DIRECTORY NAME SIZE prints at most SIZE bytes of a file, and follows no link to it.
show() {
	enter "$1" || return
	batch content dd if="./$2" bs=64K count="$3" iflag=count_bytes,nofollow,nonblock status=none
}

accounts() {
	part passwd
	cat /etc/passwd || return
	part group
	cat /etc/group
}

# directory_service DATABASE NAME... looks up accounts that are not local.
directory_service() {
	getent -- "$@" 2>/dev/null
}

mounts() {
	cat /proc/self/mountinfo
}

# owed DIRECTORY prints the names of the debts recorded in it. Under sudo the
# directory is absolute; otherwise it is relative to the home.
owed() {
	cd "$HOME" 2>/dev/null || cd / || return
	cd "$1" 2>/dev/null || return 0
	for name in *; do
		[ ! -f "$name" ] || echo "$name"
	done
}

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
	# BusyBox has the names but not the options, and its id knows no long ones.
	if ! uid=$(id --user 2>/dev/null); then
		for tool; do
			! command -v "$tool" >/dev/null || "$tool" --version >/dev/null 2>&1 || echo "$tool"
		done
	fi
	# Under sudo the environment is empty, and the account is root.
	[ -n "${HOME:-}" ] || HOME=~root
	export HOME
	part home
	printf %s "$HOME"
	part systemd
	[ ! -d /run/systemd/system ] || echo running
	part ids
	echo "$uid" && id -g
	part uname
	uname -nm
	part release
	release=/etc/os-release
	[ -e "$release" ] || release=/usr/lib/os-release
	[ ! -r "$release" ] || while IFS= read -r line || [ -n "$line" ]; do printf '%s\n' "$line"; done <"$release"
}

# look COUNT LIMIT PATH... describes every path, and digests those of the first
# COUNT that are files of at most LIMIT bytes.
look() {
	count=$1 limit=$2
	shift 2
	# These lists hold references such as "${12}", never the paths themselves.
	present='' links='' unseen='' closed='' files='' unreadable='' large='' n=0
	for path; do
		n=$((n + 1))
		if [ -L "$path" ]; then
			present="$present \"\${$n}\"" links="$links \"\${$n}\""
		elif [ -e "$path" ]; then
			present="$present \"\${$n}\""
		elif [ -d "${path%/*}/" ]; then
			if [ -x "${path%/*}/" ]; then unseen="$unseen \"\${$n}\""; else closed="$closed \"\${$n}\""; fi
		fi
	done
	survey entries describe "$present" "$@"
	survey targets 'readlink -z --' "$links" "$@"
	# A test also fails on a stale mount or a broken disk. Pathchk succeeds only if nothing is there.
	survey absent 'pathchk --' "$unseen" "$@"
	survey closed true "$closed" "$@"
	n=0
	for path; do
		n=$((n + 1))
		[ "$n" -le "$count" ] || break
		if [ ! -f "$path" ] || [ -L "$path" ]; then continue; fi
		case $large in *"/$path//"*) continue ;; esac
		if [ -r "$path" ]; then files="$files \"\${$n}\""; else unreadable="$unreadable \"\${$n}\""; fi
	done
	survey digests 'sha256sum --' "$files" "$@"
	survey unreadable true "$unreadable" "$@"
}

# survey LABEL COMMAND REFERENCES PATH... runs a command on some of the paths at
# once or, if that fails, on one at a time. What it printed is followed by a
# section that says which paths that is about, so no answer is matched by a name
# that a tool may have spelt its own way.
survey() {
	label=$1 command=$2 references=$3
	shift 3
	[ -n "$references" ] || return 0
	part "$label"
	if eval "$command $references" 2>/dev/null; then
		part about
		echo "$references"
		return
	fi
	for reference in $references; do
		part "$label"
		if ! eval "$command $reference" 2>/dev/null; then
			part "$label-failed"
			{ eval "$command $reference" >/dev/null; } 2>&1
		fi
		part about
		echo "$reference"
	done
}

# describe PATH... prints a line for each, and adds those over $limit to $large.
# The change time is in words because uutils has no fractions for %Z.
describe() {
	descriptions=$(stat -c "$stamp_format %z" -- "$@") || return
	printf '%s\n' "$descriptions"
	spaces=$IFS IFS=${nl:?}
	for size in $descriptions; do
		[ $# -gt 0 ] || break
		size=${size%% *} && size=${size%:*} && size=${size##*:}
		[ "$size" -le "$limit" ] || large="$large/$1//"
		shift
	done
	IFS=$spaces
}

# digest_large PATH SIZE digests a file, but only if it has that size.
digest_large() {
	[ -f "$1" ] && [ ! -L "$1" ] && [ "$(stat -c %s -- "$1")" = "$2" ] || return 0
	# A file that has just been written was digested then. That serves once, if nothing has touched it since.
	if [ -n "${written_version:-}" ] && [ "$(stat -c "$stamp_format %z" -- "$1")" = "$written_version" ]; then
		digest=${written_digest:?} written_version=''
	else
		digest=$(attended sha256sum -- "$1") || return
	fi
	part digest
	printf '%s\n' "$digest"
}

# attended PROGRAM ARG... runs a program that may take long, and ends it if the
# controller goes away. Only a write shows that, so it sends an empty line each second.
attended() {
	"$@" 7>&- 9<&- &
	job=$!
	{
		trap '' PIPE
		while sleep 1 7>&- && kill -0 "$job"; do echo >&7 || kill "$job"; done
	} >/dev/null 2>&1 8<&- 9<&- &
	pulse=$!
	wait "$job"
	status=$?
	{ kill "$pulse" && wait "$pulse"; } 2>/dev/null
	return "$status"
}

# enter DIRECTORY pins a directory by making it the working one. It fails if
# the way there now passes a link, however briefly the link existed.
enter() {
	if ! cd -P -- "$1" 2>/dev/null; then
		echo "cannot enter $1"
		return 1
	fi
	# Bash works $PWD out from the name that it was given, so ask the kernel where we are.
	[ ! -L /proc/self/cwd ] || cd -P /proc/self/cwd || return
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
# Without fullblock, the dd of uutils drops what a first write has left over.
show() {
	enter "$1" || return
	part content
	dd if="./$2" bs=64K count="$3" iflag=count_bytes,fullblock,nofollow,nonblock status=none 2>/dev/null
}

# peek DIRECTORY NAME SIZE is show for a path that has not been looked at.
peek() {
	[ ! -f "$1/$2" ] || show "$@"
}

# accounts prints both files with one process. Tail puts each one's name before it.
accounts() {
	tail -n +1 /etc/passwd /etc/group
}

# directory_service DATABASE NAME... looks up accounts that are not local.
directory_service() {
	database=$1
	shift
	for name; do
		part account
		getent -- "$database" "$name" 2>/dev/null
	done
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

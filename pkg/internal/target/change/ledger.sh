# shellcheck shell=sh
# What Sinter keeps on a target, readable by the applying account alone:
#
#   owed/NAME         an empty file for each piece of work that is owed
#   undo/RUN/N        the undo record of one step, as a line of JSON
#   undo/RUN/N.old    the file that the step replaced
#   pruned            the runs whose undo data has made room for others, one to a line
#   replaced/RUN/     the same as undo, for what a forced revert went over

# state_folder PATH makes a folder in the state directory, and that too on first use.
# A default ACL would override the umask, and pass to the copies that are kept here.
state_folder() {
	[ ! -d "$1" ] || return 0
	if [ ! -d "${state:?}" ]; then
		mkdir -p -- "$state" && chmod go= "$state" || return
		! command -v setfacl >/dev/null || setfacl -k -- "$state" 2>/dev/null
	fi
	mkdir -p -- "$1"
}

# owe NAME... records debts, and adds the new ones to $incurred. An account
# with no writable home does without, since it could otherwise change nothing.
owe() {
	[ -n "${root:-}" ] || [ -w "${state:?}" ] || [ -w "$HOME" ] || return 0
	before=${incurred:-}
	for debt; do
		[ ! -e "$state/owed/$debt" ] || continue
		state_folder "$state/owed" || return
		true >"$state/owed/$debt" || return
		incurred="${incurred:-} $debt"
	done
	[ "${incurred:-}" = "$before" ] || flush "$state/owed" "$state"
}

# pay NAME... removes debts.
pay() {
	for debt; do
		[ ! -e "$state/owed/$debt" ] || rm -f -- "$state/owed/$debt" || return
	done
}

# remember UNDO RECORD [PATH] keeps an undo record, and the file at PATH if one is there.
remember() {
	kept=$state/$1
	state_folder "${kept%/*}" || return
	if [ -f "${3:-}" ] && [ ! -L "$3" ]; then
		if ! { copy_file "$3" "$kept.old" --preserve=all && [ ! -L "$kept.old" ] && flush "$kept.old"; }; then
			rm -f -- "$kept.old"
			return 1
		fi
	fi
	# The shell's own printf does not say why a write failed, and cat does.
	printf '%s\n' "$2" 2>/dev/null >"$kept" || printf '%s\n' "$2" | cat >"$kept" || return
	flush "$kept" "${kept%/*}"
}

# note DEBTS UNDO RECORD does for an action what an edit does by itself, and prints the new debts.
note() {
	incurred=''
	[ -z "$2" ] || remember "$2" "$3" || return
	# shellcheck disable=SC2086 # a list of names
	owe $1 || return
	part incurred
	echo "$incurred"
}

# recall RUN prints a run's undo records, each as a section under its name.
# If it has none, it prints which runs were pruned and which are kept.
recall() {
	if [ ! -d "$state/undo/$1" ]; then
		part pruned
		[ ! -f "$state/pruned" ] || cat -- "$state/pruned" || return
		part kept
		[ ! -d "$state/undo" ] || ls -- "$state/undo"
		return
	fi
	for kept in "$state/undo/$1"/*[0-9]; do
		[ -f "$kept" ] || continue
		part "${kept##*/}"
		# A record without its newline was cut short, so its step never ran.
		if IFS= read -r line <"$kept"; then printf %s "$line"; fi
	done
}

# discard PATH... removes undo data.
discard() {
	cd "$state" 2>/dev/null || return 0
	rm -rf -- "$@"
}

# prune COUNT keeps the undo data of the newest runs. The names of one bundle's
# recipes share what precedes a second dash, and no name holds a newline.
prune() {
	cd "$state/undo" 2>/dev/null || return 0
	left=$1 previous=''
	# shellcheck disable=SC2012 # only ls sorts by time
	ls -t | while IFS= read -r run; do
		time=${run%%-*} rest=${run#*-}
		[ "$time-${rest%%-*}" = "$previous" ] || left=$((left - 1))
		previous=$time-${rest%%-*}
		if [ "$left" -lt 0 ]; then printf '%s\n' "$run" >>../pruned && rm -rf -- "./$run"; fi
	done
}

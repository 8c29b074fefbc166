# shellcheck shell=sh
# Reading systemd, packages and passwords. Nothing in this file changes anything.

# units UNIT... prints a line for each: its place in the list, and then the
# lines of its answer, with tabs between. They are asked side by side, and bash
# writes line by line, so answers of several lines would mingle.
units() {
	n=0 askers=''
	for unit; do
		{
			answer=$(systemctl show --property=LoadState,ActiveState,UnitFileState,NeedDaemonReload -- "$unit" 2>&1 </dev/null)
			set -f
			IFS=${nl:?}
			# shellcheck disable=SC2086 # split into lines
			set -- "$n" $answer
			IFS='	'
			printf '%.1000s\n' "$*"
		} &
		n=$((n + 1)) askers="$askers $!"
	done
	# shellcheck disable=SC2086 # a list of process ids
	wait $askers
}

unit_path() {
	systemctl show --property=UnitPath </dev/null
}

# packages MANAGER prints the name, architecture, version and dpkg's status of
# every package. Asking for all costs no more, and no name is read as a pattern.
# Before the controller knows the host's facts, MANAGER is empty and is guessed.
packages() {
	if [ -n "$1" ]; then :; elif [ -e /etc/debian_version ]; then set -- apt; else set -- dnf; fi
	part "$1"
	if [ "$1" = apt ]; then
		# shellcheck disable=SC2016 # dpkg's own field syntax
		dpkg-query --show --showformat='${Package}\t${Architecture}\t${Version}\t${Status}\n'
	else
		rpm --query --all --nosignature --nodigest \
			--queryformat='%{NAME}\t%{ARCH}\t%{EVR}\tinstall ok installed\n'
	fi </dev/null
}

# passwords NAME... prints NAME:HASH for these users alone. It starts no process.
passwords() {
	[ -r /etc/shadow ] || return
	while IFS=: read -r name hash _ || [ -n "$name" ]; do
		for wanted; do
			[ "$name" != "$wanted" ] || printf '%s:%s\n' "$name" "$hash"
		done
	done </etc/shadow
}

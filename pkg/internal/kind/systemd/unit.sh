# shellcheck shell=sh
# Reading systemd. Nothing in this file changes anything.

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

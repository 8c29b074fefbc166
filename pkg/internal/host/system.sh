# shellcheck shell=sh
# Reading systemd. Nothing in this file changes anything.

# units UNIT... prints one section for each, labelled with its place in the list.
# They are asked side by side, and each answer is written in one piece.
units() {
	n=0 askers=''
	for unit; do
		{
			answer=$(systemctl show --property=LoadState,ActiveState,UnitFileState,NeedDaemonReload -- "$unit" 2>&1 </dev/null)
			printf '\n%s %s\n%.1000s' "${mark:?}" "$n" "$answer"
		} &
		n=$((n + 1)) askers="$askers $!"
	done
	# shellcheck disable=SC2086 # a list of process ids
	wait $askers
}

unit_path() {
	systemctl show --property=UnitPath </dev/null
}

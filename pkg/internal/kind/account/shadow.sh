# shellcheck shell=sh

# passwords NAME... prints NAME:HASH for these users alone. It starts no process.
passwords() {
	[ -r /etc/shadow ] || return
	while IFS=: read -r name hash _ || [ -n "$name" ]; do
		for wanted; do
			[ "$name" != "$wanted" ] || printf '%s:%s\n' "$name" "$hash"
		done
	done </etc/shadow
}

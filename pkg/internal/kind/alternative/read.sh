# shellcheck shell=sh

# alternatives NAME... prints the record of each that has one, under its place in the list.
# The folders are those of Debian, of Red Hat, and of Red Hat's image-based systems.
alternatives() {
	place=0
	for name; do
		for record in "/var/lib/dpkg/alternatives/$name" "/var/lib/alternatives/$name" "/etc/alternatives-admindir/$name"; do
			[ -f "$record" ] || continue
			part "$place"
			while IFS= read -r line; do printf '%s\n' "$line"; done <"$record"
			break
		done
		place=$((place + 1))
	done
}

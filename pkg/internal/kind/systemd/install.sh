# shellcheck shell=sh
# Finding out from files alone whether a unit starts at boot. It starts no process.

unit_dirs='/etc/systemd/system /run/systemd/system /usr/local/lib/systemd/system /usr/lib/systemd/system /lib/systemd/system'

# installs UNIT... prints for each unit, under its place in the list, lines of KEY=VALUE:
# those of its [Install] sections, each after the File that has it, and the links that enable it.
installs() {
	place=0
	for unit; do
		part "$place"
		place=$((place + 1)) also=''
		find_unit_file "$unit"
		print_install '' "$unit_file"
		for dir in $unit_dirs; do
			for conf in "$dir/$unit.d"/*.conf "$dir/$template.d"/*.conf; do
				print_install "${conf##*/}" "$conf"
			done
		done
		print_links Link "$unit"
		if [ -x "/etc/init.d/${unit%.service}" ]; then
			echo InitScript=yes
			for link in /etc/rc[S2-5].d/S[0-9][0-9]"${unit%.service}"; do
				[ ! -e "$link" ] || echo "InitLink=$link"
			done
		fi
		for other in $also; do
			find_unit_file "$other"
			print_links AlsoLink "$other"
			print_install "also/$other" "$unit_file"
		done
	done
}

# find_unit_file UNIT sets $unit_file, which is empty if there is none, and $template.
find_unit_file() {
	template=$1
	case $1 in *@*) template=${1%%@*}@.${1##*.} ;; esac
	for name in "$1" "$template"; do
		for dir in $unit_dirs; do
			unit_file=$dir/$name
			[ ! -e "$unit_file" ] || return 0
		done
	done
	unit_file=''
}

# print_install NAME FILE also adds the file's Also= to $also.
print_install() {
	if [ ! -f "$2" ] || [ ! -r "$2" ]; then return 0; fi
	printf 'File=%s\n' "$1"
	inside=''
	while read -r line || [ -n "$line" ]; do
		# A backslash at the end continues a line that is no comment.
		while case $line in [!\#\;]*\\) read -r more ;; *) false ;; esac do line="${line%\\} $more"; done
		case $inside$line in
		*'[Install]' | *'[Install]'?) inside=yes ;;
		'yes['*) inside='' ;;
		yesAlso*=*) also="$also ${line#*=}" ;;
		yesWantedBy*=* | yesRequiredBy*=*) printf '%s\n' "$line" ;;
		esac
	done <"$2"
}

# print_links KEY UNIT names the folders that link to the unit, under any name unless it is an instance.
print_links() {
	for link in /etc/systemd/system/*.wants/* /etc/systemd/system/*.requires/* /etc/systemd/system/*.upholds/*; do
		# shellcheck disable=SC3013 # dash and bash have it
		if [ "${link##*/}" = "$2" ] || { [ "$template" = "$2" ] && [ "$link" -ef "$unit_file" ]; }; then
			link=${link%/*}
			printf '%s=%s\n' "$1" "${link##*/}"
		fi
	done
}

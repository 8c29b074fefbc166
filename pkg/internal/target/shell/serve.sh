# shellcheck shell=sh
# The request loop. It is loaded first and started last, once the functions
# that requests name have been defined. The controller sets $mark before it.
#
# A request is one line: the mark, its number, and a call. A keepalive has the
# number of the next request, and no call. No file or program knows the mark, so
# a line without it is payload that a failed step left unread, and is never run.

# shellcheck disable=SC2034 # quoted values spell a newline as "$nl"
nl='
'

# part LABEL starts a section of the reply.
part() {
	printf '\n%s %s\n' "${mark:?}" "$1"
}

# Descriptor 7 is the way to the controller wherever standard output is taken.
# Descriptor 8 is open while a request is being served: see the watchdog.
serve() {
	exec 7>&1 2>&1
	umask 077
	cd / || exit
	served=0
	while IFS= read -r request; do
		[ -z "${watchdog:-}" ] || kill -USR1 "$watchdog" 2>/dev/null
		case $request in
		"$mark $served") ;;
		"$mark $served "*)
			eval "${request#"$mark $served "}" 8</dev/null
			part "=$?"
			served=$((served + 1))
			;;
		"$mark "*)
			# A program has swallowed a request. Going on would answer it with the next one's reply.
			part '=swallowed'
			exit 1
			;;
		esac
	done
}

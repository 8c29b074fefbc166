# shellcheck shell=sh
# One apply at a time for each account.

# lock SECONDS REMOTE takes the account's lock on descriptor 9.
# The lock is on the home directory itself: that leaves no file behind, needs
# no writable disk, and is the same for root by login and by sudo.
lock() {
	home=${HOME:-}
	[ -n "$home" ] || home=~root
	[ -d "$home" ] && [ -r "$home" ] || home=/
	exec 9<"$home"
	flock -E 75 -w "$1" 9 || return
	# shellcheck disable=SC2034 # edit.sh uses it
	locked=yes
	trap 'sweep; [ -z "${watchdog:-}" ] || kill -KILL "$watchdog" 2>/dev/null' EXIT
	trap 'exit 1' HUP INT PIPE TERM
	[ -n "$2" ] || return 0
	trap '' USR1
	watch_link </dev/null >/dev/null 2>&1 7>&- 8<&- 9<&- &
	watchdog=$!
	trap - USR1
}

# watch_link ends the session when the controller has been silent for 90 seconds,
# because sshd would hold a dead link, and with it the lock, for hours.
# Every request and keepalive sends USR1. While a request is being served,
# descriptor 8 is /dev/null; while content arrives it is the file that should grow.
watch_link() {
	quiet=0 before=''
	trap 'quiet=0' USR1
	cd / || return
	while sleep 10 && kill -0 $$; do
		now=$(stat -L -c '%i %s' "/proc/$$/fd/8")
		quiet=$((quiet + 10))
		if [ -c "/proc/$$/fd/8" ] || [ "$now" != "$before" ]; then quiet=0; fi
		before=$now
		# The session is a process group of its own. Commands are not in it.
		[ "$quiet" -lt 90 ] || kill -TERM 0
	done
}

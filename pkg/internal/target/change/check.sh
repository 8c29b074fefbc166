# shellcheck shell=sh

# check AFTER INPUT DIRECTORY SECONDS COUNT NAME=VALUE... PROGRAM ARG... prints
# how a program exits, and drops its output. If AFTER is set, it runs only if the last one passed.
check() {
	if [ -n "$1" ] && [ -z "${passed:-}" ]; then return 0; fi
	input=$2 where=$3 passed=''
	shift 3
	if ! enter_working "$where" 2>/dev/null; then
		part no-directory
		return 0
	fi
	feed "$input" "$@" >/dev/null 2>&1 6>&1 && passed=yes
	part "status $?"
	cd / || return
}

# shellcheck shell=sh
# Running programs. No program inherits the protocol (7), the watchdog's
# descriptor (8) or the lock (9).

# The leader of a program's process group. Its arguments are the time limit and the program.
# Timeout kills only the program, since not every timeout can kill a group; the leader kills the rest.
# It takes its own variables out of the environment, and says nothing about how the program died.
# shellcheck disable=SC2016 # it is for another shell
leader='trap : HUP INT TERM
exec 3>&2 2>/dev/null
(unset PWD OLDPWD SHLVL _; exec timeout --foreground --preserve-status -s KILL "$@" 2>&3 3>&-)
set -- $?
[ "$1" != 137 ] || kill -KILL 0
exit "$1"'

# launch SECONDS COUNT NAME=VALUE... PROGRAM ARG... runs the program in place of
# this shell, in a process group of its own, all of which is killed at the limit.
launch() {
	seconds=$1 count=$2
	shift 2
	set -- "$leader" "$@"
	umask 022
	export LANG=C.UTF-8 LC_ALL=C.UTF-8
	# Assignments are exported rather than handed to env, where ps would show
	# them, and in one go, since they may reuse the names of our variables.
	assignments='' words='' n=1
	while [ "$n" -lt $# ]; do
		n=$((n + 1))
		if [ "$n" -le $((count + 1)) ]; then assignments="$assignments \"\${$n}\""; else words="$words \"\${$n}\""; fi
	done
	eval "export HOME $assignments; exec setsid /bin/sh -c \"\$1\" sh $seconds $words 7>&- 8<&- 9<&-"
}

# tool INPUT SECONDS COUNT NAME=VALUE... PROGRAM ARG... runs a program that
# says little and leaves nothing running. Printf is built in, so the input is
# in no process's arguments.
tool() {
	input=$1
	shift
	cd / || return
	part output
	printf %s "$input" | launch "$@" 2>&1
}

# capture LIMIT END prints in base64 what arrives before END, up to LIMIT bytes.
# It returns at END even if a daemon still holds the pipe, and leaves a reader
# behind for as long as one does, so that the daemon is not killed by SIGPIPE.
capture() {
	exec 7>&- 8<&- 9<&-
	{
		{
			cd / && stdbuf -o0 head -c "$1"
			exec cat >/dev/null
		} <&5 5<&- 6>&- 2>/dev/null &
	} 5<&0 | sed "/$2/q" | base64 -w0
}

# enter_working DIRECTORY enters a program's working directory. Without one that is
# our home, and after a tilde it is another's. A home that does not exist gives way to the root.
enter_working() {
	case $1 in
	'') cd "$HOME" || cd / ;;
	'~'*) cd -- "${1#?}" || cd / ;;
	*) cd -- "$1" || return ;;
	esac
}

# feed INPUT SECONDS COUNT NAME=VALUE... PROGRAM ARG... runs a program with that input, which is in no process's arguments.
# Its complaints go to descriptor 6, apart from what this shell may say of how it died.
feed() {
	input=$1
	shift
	if [ -z "$input" ]; then (launch "$@" </dev/null 2>&6 6>&-); else printf %s "$input" | launch "$@" 2>&6 6>&-; fi
}

# run DIRECTORY LIMIT END INPUT SECONDS COUNT NAME=VALUE... PROGRAM ARG... runs any
# program. Its output needs no disk, and no more than the limit is ever held.
run() {
	where=$1 limit=$2 end=$3
	shift 3
	errors=$(
		{
			output=$(
				{
					if ! enter_working "$where"; then
						part no-directory >&7
						exit
					fi
					feed "$@"
					part "status $?" >&7
					echo "$end"
					echo "$end" >&6
				} 2>/dev/null | capture "$limit" "$end" 2>/dev/null
			)
			part stdout >&7
			printf %s "$output" >&7
		} 6>&1 | capture "$limit" "$end" 2>/dev/null
	)
	part stderr
	printf %s "$errors"
}

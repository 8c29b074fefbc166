# shellcheck shell=sh
# Running programs. No program inherits the protocol (7), the watchdog's
# descriptor (8) or the lock (9).

# launch SECONDS COUNT NAME=VALUE... PROGRAM ARG... becomes the program.
# Timeout gives it a process group of its own, and kills all of that at the limit.
launch() {
	seconds=$1 count=$2
	shift 2
	umask 022
	export LANG=C.UTF-8 LC_ALL=C.UTF-8
	# Assignments are exported rather than handed to env, where ps would show
	# them, and in one go, since they may reuse the names of our variables.
	assignments='' n=0
	while [ "$n" -lt "$count" ]; do
		n=$((n + 1))
		assignments="$assignments \"\${$n}\""
	done
	eval "export HOME $assignments; shift $count; exec env -u PWD -u OLDPWD -u SHLVL -u _ timeout -s KILL $seconds \"\$@\" 7>&- 8<&- 9<&-"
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

# run DIRECTORY LIMIT END SECONDS COUNT NAME=VALUE... PROGRAM ARG... runs any
# program. Its output needs no disk, and no more than the limit is ever held.
run() {
	where=$1 limit=$2 end=$3
	shift 3
	errors=$(
		{
			output=$(
				{
					if [ -z "$where" ]; then
						cd "$HOME" || cd / || exit
					elif ! cd -- "$where"; then
						part no-directory >&7
						exit
					fi
					(launch "$@" </dev/null 2>&6 6>&-)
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

# shellcheck shell=sh
# sh -c THIS sinter VERB UNIT LOGS carries out one job, in one round trip.
# It prints lines of KEY=VALUE, where a later line outranks an earlier one, and
# then, if the job failed, an empty line and what there is to say about it.
verb=$1 unit=$2 logs=$3
nl='
'

control() {
	said=$(systemctl --no-ask-password --quiet "$1" -- "$unit" 2>&1) || fail refused
	echo Ran=yes
}

# look reads the unit's properties, and prints them.
look() {
	properties=$(systemctl show --property=Id,LoadState,ActiveState,SubState,Type,RemainAfterExit \
		--property=MainPID,InvocationID,TriggeredBy -- "$unit" 2>&1) || {
		said=$properties
		fail refused
	}
	printf '%s\n' "$properties"
	properties=$nl$properties$nl
}

# get NAME sets $value to a property, without a process.
get() {
	case $properties in
	*"$nl$1="*) value=${properties#*"$nl$1="} value=${value%%"$nl"*} ;;
	*) value='' ;;
	esac
}

is() {
	get "$1"
	[ "$value" = "$2" ]
}

fail() {
	printf 'Failure=%s\n\n' "$1"
	[ -z "${said:-}" ] || printf '%s\n' "$said"
	if [ -n "$logs" ]; then
		journalctl --sync 2>/dev/null
		journalctl --quiet --no-pager --output=cat --lines=12 --unit="$unit" 2>/dev/null | cut -c1-300
	fi
	exit 1
}

# busy PID succeeds if the process, or one below it, is at work.
busy() {
	stat='' children=''
	{ read -r stat <"/proc/$1/stat"; } 2>/dev/null
	case ${stat##*) } in R* | D*) return 0 ;; esac
	{ read -r children <"/proc/$1/task/$1/children"; } 2>/dev/null
	for child in $children; do
		busy "$child" && return 0
	done
	return 1
}

# Systemd calls a simple service started as soon as it has forked. So it is
# watched until it has been idle for 0.1 s, or is gone, or 2 s have passed.
settle() {
	is Type simple || is Type exec || is Type idle || return 0
	get MainPID
	pid=$value idle=0 polls=0
	while [ "$idle" -lt 4 ] && [ "$polls" -lt 80 ]; do
		sleep 0.025
		if busy "$pid"; then idle=0; else idle=$((idle + 1)); fi
		polls=$((polls + 1))
	done
	get InvocationID
	invocation=$value
	look
	if is ActiveState active && ! is InvocationID "$invocation"; then fail respawned; fi
}

expect_active() {
	is ActiveState active || is ActiveState reloading || is ActiveState refreshing || fail inactive
}

look
! is LoadState not-found || [ "$verb" = stop ] || [ "$verb" = reset-failed ] || logs='' fail missing
case $verb in
start | restart)
	! is LoadState masked || logs='' fail masked
	if is Type oneshot && is RemainAfterExit no; then logs='' fail oneshot; fi
	# A start would sit out the rest of the unit's RestartSec.
	if is SubState auto-restart; then verb=restart; fi
	control "$verb"
	look
	expect_active
	settle
	expect_active
	;;
reload)
	expect_active
	control reload
	look
	expect_active
	;;
stop | reset-failed)
	is ActiveState inactive || is ActiveState failed || { control stop && look; }
	if is ActiveState failed; then control reset-failed; fi
	get TriggeredBy
	for trigger in $value; do
		if systemctl --quiet is-active -- "$trigger"; then printf 'ActiveTrigger=%s\n' "$trigger"; fi
	done
	;;
enable | disable)
	# Systemctl refuses to enable an alias, so the unit goes by its own name.
	get Id
	unit=$value logs=''
	control "$verb"
	;;
esac

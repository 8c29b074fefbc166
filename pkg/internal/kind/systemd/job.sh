# shellcheck shell=sh
# sh -c THIS sinter VERB UNIT LOGS KEEP_NAME carries out one job, in one round trip.
# It prints lines of KEY=VALUE, where a later line outranks an earlier one, and
# then, if the job failed, an empty line and what there is to say about it.
verb=$1 unit=$2 logs=$3 keep_name=$4 said=''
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
	printf 'Failure=%s\nComplaint=%s\n\n' "$1" "${said%%"$nl"*}"
	[ -z "$said" ] || printf '%s\n' "$said"
	if [ -n "$logs" ]; then
		journalctl --sync 2>/dev/null
		journalctl --quiet --no-pager --output=cat --lines=12 --unit="$unit" 2>/dev/null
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

expect_active() {
	is ActiveState active || is ActiveState reloading || is ActiveState refreshing || fail inactive
}

# settle fails unless the unit is active after a job. Systemd calls a simple
# service started as soon as it has forked, and reloaded as soon as it has been
# signalled. So it is watched until it has been idle for 0.1 s, or 2 s have passed.
settle() {
	look
	expect_active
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
	expect_active
	is InvocationID "$invocation" || fail respawned
}

look
case $verb in
stop | reset-failed | mask | unmask) ;;
*) ! is LoadState not-found || logs='' fail missing ;;
esac
case $verb in
start | restart)
	! is LoadState masked || logs='' fail masked
	if is Type oneshot && is RemainAfterExit no; then logs='' fail oneshot; fi
	# A start would sit out the rest of the unit's RestartSec.
	if is SubState auto-restart; then verb=restart; fi
	# Earlier crashes use up the unit's start limit, which would refuse the start that follows their repair.
	is ActiveState inactive || systemctl --no-ask-password reset-failed -- "$unit" 2>/dev/null
	control "$verb"
	settle
	;;
reload)
	expect_active
	control reload
	settle
	;;
stop | reset-failed)
	is ActiveState inactive || is ActiveState failed || { control stop && look; }
	if is ActiveState failed; then control reset-failed; fi
	get TriggeredBy
	for trigger in $value; do
		if systemctl --quiet is-active -- "$trigger"; then printf 'ActiveTrigger=%s\n' "$trigger"; fi
	done
	;;
mask)
	logs='' control mask
	;;
unmask)
	logs=''
	[ ! -L "/run/systemd/system/$unit" ] || said=$(systemctl --no-ask-password --quiet --runtime unmask -- "$unit" 2>&1) || fail refused
	control unmask
	;;
enable | disable | reenable)
	# Systemctl refuses to enable an alias, so the unit goes by its own name.
	get Id
	link=/etc/systemd/system/$unit unit=$value logs='' target=''
	# Disabling also removes the link that gives the unit this name.
	if [ "$verb" != enable ] && [ -L "$link" ]; then
		if [ "${link##*/}" = "$unit" ]; then
			target=$(readlink -- "$link")
		elif [ -n "$keep_name" ] && [ "$verb" = disable ]; then
			fail alias
		fi
	fi
	if [ "$verb" = enable ]; then control enable; else control disable; fi
	if [ -n "$target" ] && [ ! -L "$link" ]; then
		said=$(ln -s -- "$target" "$link" 2>&1 && systemctl --no-ask-password daemon-reload 2>&1) || fail refused
	fi
	# Systemctl's own reenable would lose such a link too.
	[ "$verb" != reenable ] || control enable
	;;
esac

#!/bin/sh
# Stands in for a real program: it writes its greeting once a minute.
while :; do
	printf '%s from %s\n' "${GREETING:?}" "$(id -un)" >/var/lib/greeter/greeting
	sleep 60
done

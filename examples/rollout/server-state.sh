#!/bin/sh
# server-state drain HOST takes a host out of the balancer, and waits for its requests to end.
# server-state ready HOST puts it back, once it answers.
set -eu
state=$1 host=$2

ask() { echo "$1" | socat stdio /run/haproxy/admin.sock; }

if [ "$state" = ready ]; then
	curl --fail --silent --show-error --retry 3 --retry-connrefused --output /dev/null "http://$host:8080/"
fi
# HAProxy answers only to refuse.
refusal=$(ask "set server web/$host state $state")
if [ -n "$refusal" ]; then
	echo "$refusal" >&2
	exit 1
fi
# The fifth column counts a server's open sessions.
while [ "$state" = drain ] && [ "$(ask 'show stat' | grep "^web,$host," | cut -d, -f5)" != 0 ]; do
	sleep 0.1
done

#!/bin/sh
# haproxy-servers drain HOST,... stops new requests to the hosts, and waits for the open ones to end.
# haproxy-servers ready HOST,... puts the hosts back, and waits until HAProxy finds them healthy.
set -euf
state=$1 hosts=$2

ask() { echo "$1" | socat stdio /run/haproxy/admin.sock; }

# Of a server's statistics, column 5 counts its open sessions and column 18 is its health.
case $state in
drain) column=5 want=0 ;;
ready) column=18 want=UP ;;
*) echo "haproxy-servers: $state is neither drain nor ready" >&2 && exit 2 ;;
esac

IFS=,
for host in $hosts; do
	if ask "set server site/$host state $state" | grep . >&2; then
		exit 1 # HAProxy answers only to refuse
	fi
	until [ "$(ask 'show stat' | grep -F "site,$host," | cut -d, -f"$column")" = "$want" ]; do
		sleep 0.2
	done
done

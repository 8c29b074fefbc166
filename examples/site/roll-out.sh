#!/bin/sh
# Applies app.yaml to one host at a time, each while it is out of the balancer. Arguments go to sinter apply.
cd "$(dirname "$0")" || exit
servers='sinter run --inventory hosts.yaml --limit balancers --sudo --timeout 60 -- haproxy-servers'
exec sinter apply app.yaml --inventory hosts.yaml --sudo --batch 1 \
	--before-batch "$servers drain \"\$SINTER_HOSTS\"" --after-batch "$servers ready \"\$SINTER_HOSTS\"" "$@"

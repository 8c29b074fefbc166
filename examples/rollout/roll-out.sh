#!/bin/sh
# Rolls web.yaml through the balancer: one host first, then half of them at a time.
#   ./roll-out.sh --var release=two
cd "$(dirname "$0")" || exit
# shellcheck disable=SC2016 # Sinter sets SINTER_HOSTS for each batch
drain='sinter apply drain.yaml --inventory hosts.yaml --sudo --var "hosts=[$SINTER_HOSTS]"'
exec sinter apply web.yaml --inventory hosts.yaml --sudo --batch 1,50% \
	--before-batch "$drain" --after-batch "$drain --var state=ready" "$@"

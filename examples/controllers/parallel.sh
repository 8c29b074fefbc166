#!/bin/sh
# Audits the fleet from three controllers with GNU parallel, prints the joined report, and exits with its code.
# Each controller has Sinter, its own SSH key, and site.yaml and hosts.yaml in its login's home.
# Arguments go to sinter-render.
set -eu
# A folder that is new cannot hold a share of an earlier run.
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT

# parallel counts a share with drift as a failed job. It is for render to judge.
parallel -S ctl1,ctl2,ctl3 --jobs 1 --results "$out/{}.ndjson" \
	'sinter-resolve site.yaml --inventory hosts.yaml --sudo --shard {}/3 | sinter-observe --mode audit --parallel 200' \
	::: 1 2 3 >/dev/null || true
sinter-render "$@" "$out"/*.ndjson

#!/bin/sh
# postgres-backup DATABASE writes a dump for this day of the week. A dump that fails leaves last week's.
set -eu
cd /var/backups/postgresql
dump=$1.$(date +%u).dump
pg_dump --format=custom --file="$dump.new" "$1"
mv -- "$dump.new" "$dump"

# shellcheck shell=sh
# The host as it was when the plan was saved.
mkdir -p /srv/app/parts
echo 'listen = 80' >/srv/app/app.conf
echo obsolete >/srv/app/obsolete
echo stray >/srv/app/parts/stray
ln -s one /srv/app/current

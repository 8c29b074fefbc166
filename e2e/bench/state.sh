# shellcheck shell=sh disable=SC2086,SC2154 # the caller sets top, and the word lists packages and services
find "$top" -printf '%p %y %m %u %g %l\n' | sort
find "$top" -type f -exec sha256sum {} + | sort
grep ^bench /etc/passwd /etc/group
ls /home
dpkg-query -W -f '${Package} ${Status}\n' $packages
systemctl is-active $services

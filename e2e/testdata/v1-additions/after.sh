# shellcheck shell=sh
# The host as the journalled apply left it: its files, and what is not plainly a file.
tar -C / -xpzf after.tar.gz
echo 45 >/proc/sys/net/ipv4/tcp_fin_timeout
mount /srv/cache
hostname renamed
update-alternatives --quiet --set editor /usr/bin/vim.tiny
apt-mark hold less
usermod -s /bin/sh games

# shellcheck shell=sh
# The host before the apply.
mkdir -p /srv/app/release
echo former >/srv/app/release/index
echo stray >/srv/app/release/stray
printf '[main]\nport = 80\n' >/srv/app/app.ini
echo 60 >/proc/sys/net/ipv4/tcp_fin_timeout
echo '# no file systems' >/etc/fstab

#!/usr/bin/env bash
# system.sh DIR SYSTEM BASE KEY writes to DIR/layer what turns the plain Debian in BASE into a lab
# host of that system, on which the public KEY logs in. Run it in a mount namespace of its own.
set -euo pipefail
umask 022

dir=$1 system=$2 base=$3 key=$4
root=$dir/root

inside() { chroot "$root" "$@"; }

install_packages() { DEBIAN_FRONTEND=noninteractive inside apt-get -qq -o Dpkg::Options::=--force-unsafe-io install "$@"; }

programs_of() { inside dpkg-query -L "$@" | grep -E '^/usr/s?bin/[^/]+$'; }

# replace PATH [TARGET] takes a program off the PATH for good, and links TARGET in its place.
replace() {
	mkdir -p "$root/usr/lib/replaced"
	inside dpkg-divert --quiet --local --no-rename --divert "/usr/lib/replaced/${1##*/}" --add "$1"
	if [ -e "$root$1" ] || [ -L "$root$1" ]; then mv "$root$1" "$root/usr/lib/replaced/"; fi
	[ $# = 1 ] || ln -s "$2" "$root$1"
}

# This stands in for Ubuntu 25.10 and later. GNU programs stay only where uutils has none.
use_uutils() {
	local path built
	install_packages rust-coreutils sudo-rs
	# Ask the program: Debian also ships links for tools that it did not build, such as stdbuf.
	built=$(inside coreutils --list)
	for path in $(programs_of coreutils); do
		if grep -qxF -- "${path##*/}" <<<"$built"; then replace "$path" /usr/bin/coreutils; fi
	done
	replace /usr/bin/sudo /usr/lib/cargo/bin/sudo
}

# The basic tools are as on Alpine. glibc, systemd, apt, GNU tar, sudo and the shadow tools stay.
use_busybox() {
	local path applets
	install_packages busybox
	applets=$(inside busybox --list)
	inside usermod -s /bin/sh lab
	inside usermod -s /bin/sh root
	for path in $(programs_of coreutils sed grep findutils diffutils procps) /usr/bin/{awk,setsid}; do
		if grep -qxF -- "${path##*/}" <<<"$applets"; then replace "$path" /usr/bin/busybox; else replace "$path"; fi
	done
	ln -sf busybox "$root/usr/bin/sh"
}

mkdir "$dir/layer" "$dir/work" "$root"
mount -t overlay overlay -o "lowerdir=$base,upperdir=$dir/layer,workdir=$dir/work" "$root"

rm -f "$root"/etc/ssh/ssh_host_*
inside useradd -m -s /bin/bash -p '*' lab
install -D -m 644 "$key" "$root/home/lab/.ssh/authorized_keys"
inside chown -R lab:lab /home/lab
echo 'lab ALL=(ALL) NOPASSWD: ALL' | install -m 440 /dev/stdin "$root/etc/sudoers.d/lab"

# Nothing may wake up in the middle of a test, or reach for the shared kernel.
inside systemctl --quiet mask console-getty.service getty-static.service systemd-pstore.service \
	apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service \
	fstrim.timer systemd-binfmt.service proc-sys-fs-binfmt_misc.automount systemd-firstboot.service
: >"$root/etc/machine-id"

# Every client of a lab host comes from 127.0.0.1, so one refused login would lock them all out.
[ "$system" = debian12 ] || echo 'PerSourcePenalties no' >"$root/etc/ssh/sshd_config.d/lab.conf"

case $system in
uutils) use_uutils ;;
busybox) use_busybox ;;
esac

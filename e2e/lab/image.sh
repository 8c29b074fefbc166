#!/usr/bin/env bash
# image.sh DIR builds the disk that every lab host starts from, and the login key.
set -euo pipefail
umask 022

dir=$1
base=$dir/base
installed=systemd,systemd-sysv,dbus,openssh-server,sudo,acl,attr,cron,rsyslog,procps,less,python3,python3-apt
installable="nginx-light hello tree file dnf rpm createrepo-c fish tcsh locales strace"

for tool in mmdebstrap dpkg-scanpackages ssh-keygen; do
	if ! command -v $tool >/dev/null; then
		echo "$tool is missing (run make deps)" >&2
		exit 1
	fi
done

# Use this machine's own Debian 12 source if it has one: it may be the only one in reach.
# shellcheck disable=SC2016 # apt's own field syntax
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n 1p)

rm -rf --one-file-system "$dir"
mkdir -p "$dir"
# The private mount namespace takes mmdebstrap's mounts with it if the build is killed.
# shellcheck disable=SC2016 # $1 is the hook's own
unshare --mount mmdebstrap --quiet --variant=minbase --include="$installed" --skip=cleanup/apt/lists \
	--dpkgopt=force-unsafe-io \
	--customize-hook="chroot \"\$1\" apt-get -qq install --download-only --no-install-recommends $installable" \
	--customize-hook='mkdir "$1/srv/debs" && cp "$1"/var/cache/apt/archives/*.deb "$1/srv/debs"' \
	bookworm "$base" "deb ${mirror:-http://deb.debian.org/debian} bookworm main"
rm -f "$base/etc/dpkg/dpkg.cfg.d/99mmdebstrap"

# The hosts have no network, so apt installs from a repository on their own disk.
(cd "$base/srv/debs" && dpkg-scanpackages . >Packages 2>/dev/null)
rm -rf "$base"/var/lib/apt/lists/* "$base"/etc/apt/sources.list.d/*
echo 'deb [trusted=yes] file:/srv/debs ./' >"$base/etc/apt/sources.list"
chroot "$base" apt-get -qq update

rm -f "$base"/etc/ssh/ssh_host_*
ssh-keygen -q -t ed25519 -N '' -C lab -f "$dir/key"
chroot "$base" useradd -m -s /bin/bash -p '*' lab
install -D -m 644 "$dir/key.pub" "$base/home/lab/.ssh/authorized_keys"
chroot "$base" chown -R lab:lab /home/lab
echo 'lab ALL=(ALL) NOPASSWD: ALL' >"$base/etc/sudoers.d/lab"

# Nothing may wake up in the middle of a test, or reach for the shared kernel.
chroot "$base" systemctl --quiet mask console-getty.service getty-static.service systemd-pstore.service \
	apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service \
	fstrim.timer systemd-binfmt.service proc-sys-fs-binfmt_misc.automount
: >"$base/etc/machine-id"
touch "$dir/built"

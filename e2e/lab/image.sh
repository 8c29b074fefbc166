#!/usr/bin/env bash
# image.sh DIR SUITE installs a release of Debian in DIR/base. It is the slow part of a lab
# host's disk, which several systems share: system.sh does the rest.
set -euo pipefail
umask 022

base=$1/base suite=$2
installed=(systemd systemd-sysv dbus openssh-server sudo acl attr cron rsyslog procps less python3 python3-apt
	rsync jq curl gpgv tzdata iproute2 e2fsprogs nano vim-tiny)
installable=(nginx-light hello tree file dnf dnf-plugins-core rpm createrepo-c fish tcsh locales strace make gnupg apt-utils
	haproxy postgresql python3-psycopg2 fcgiwrap socat parallel nftables logrotate libnss-systemd)
if [ "$suite" = trixie ]; then installable+=(rust-coreutils sudo-rs busybox); fi

for tool in mmdebstrap dpkg-scanpackages; do
	if ! command -v $tool >/dev/null; then
		echo "$tool is missing (run make deps)" >&2
		exit 1
	fi
done

# Use this machine's own Debian source if it has one: it may be the only one in reach.
# shellcheck disable=SC2016 # apt's own field syntax
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)

# The private mount namespace takes mmdebstrap's mounts with it if the build is killed.
# shellcheck disable=SC2016 # $1 is the hook's own
unshare --mount mmdebstrap --quiet --variant=minbase --include="${installed[*]}" --skip=cleanup/apt/lists \
	--dpkgopt=force-unsafe-io \
	--customize-hook="chroot \"\$1\" apt-get -qq install --download-only --no-install-recommends ${installable[*]}" \
	--customize-hook='mkdir "$1/srv/debs" && cp "$1"/var/cache/apt/archives/*.deb "$1/srv/debs"' \
	"$suite" "$base" "deb ${mirror:-http://deb.debian.org/debian} $suite main"
rm -f "$base/etc/dpkg/dpkg.cfg.d/99mmdebstrap"

# The hosts have no way out, so apt installs from a repository on their own disk.
(cd "$base/srv/debs" && dpkg-scanpackages . >Packages 2>/dev/null)
rm -rf "$base"/var/lib/apt/lists/* "$base"/etc/apt/sources.list.d/*
echo 'deb [trusted=yes] file:/srv/debs ./' >"$base/etc/apt/sources.list"
chroot "$base" apt-get -qq update

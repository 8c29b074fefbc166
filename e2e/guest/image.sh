#!/usr/bin/env bash
# image.sh DIR KEY builds a Debian 13 guest with SELinux enforcing, on which the public KEY logs in:
# DIR/root.img, DIR/vmlinuz and DIR/initrd.
set -euo pipefail
umask 022

dir=$1 key=$2 root=$1/root
packages=(systemd systemd-sysv udev dbus openssh-server sudo xfsprogs e2fsprogs linux-image-cloud-amd64
	selinux-policy-default policycoreutils selinux-utils)

# shellcheck disable=SC2016 # apt's own field syntax
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
mmdebstrap --quiet --variant=minbase --dpkgopt=force-unsafe-io --include="${packages[*]}" \
	trixie "$root" "deb ${mirror:-http://deb.debian.org/debian} trixie main"

chroot "$root" useradd -m -s /bin/bash -p '*' lab
install -D -m 644 "$key" "$root/home/lab/.ssh/authorized_keys"
chroot "$root" chown -R lab:lab /home/lab
echo 'lab ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/lab"
echo 'PerSourcePenalties no' >"$root/etc/ssh/sshd_config.d/lab.conf"
cp "$root/etc/ssh/ssh_host_ed25519_key.pub" "$dir/host_key.pub"

echo guest >"$root/etc/hostname"
echo '127.0.0.1 localhost guest' >"$root/etc/hosts"
: >"$root/etc/resolv.conf"
printf '[Match]\nType=ether\n[Network]\nAddress=10.0.2.15/24\n' >"$root/etc/systemd/network/lab.network"
chroot "$root" systemctl --quiet enable systemd-networkd
chroot "$root" systemctl --quiet mask apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer \
	e2scrub_all.timer e2scrub_reap.service xfs_scrub_all.timer fstrim.timer

sed -i 's/^SELINUX=.*/SELINUX=enforcing/' "$root/etc/selinux/config"
rm -f "$root/.autorelabel"
chroot "$root" setfiles -m -F /etc/selinux/default/contexts/files/file_contexts /
mke2fs -q -t ext4 -d "$root" "$dir/root.img" 2G
cp "$root"/boot/vmlinuz-* "$dir/vmlinuz"
cp "$root"/boot/initrd.img-* "$dir/initrd"
rm -rf --one-file-system "$root"

# shellcheck shell=sh
# Readies a freshly booted guest for being saved.

systemctl is-system-running --wait </dev/null || true
[ "$(getenforce)" = Enforcing ]

# Nothing but Sinter's own flushes may put its changes on a disk: no timer, and no help from ext4.
# The state directory has a disk to itself, so that flushing it flushes nothing else.
mkfs.ext4 -q -E lazy_itable_init=0,lazy_journal_init=0 /dev/vdb
mkfs.xfs -q /dev/vdc
mkfs.ext4 -q -E lazy_itable_init=0,lazy_journal_init=0 /dev/vdd
mkdir /srv/ext4 /srv/xfs /var/lib/sinter
cat >/usr/local/sbin/mount-disks <<'END'
#!/bin/sh -e
mount -o noauto_da_alloc,commit=3600 /dev/vdb /srv/ext4
mount /dev/vdc /srv/xfs
mount -o noauto_da_alloc,commit=3600 /dev/vdd /var/lib/sinter
END
chmod +x /usr/local/sbin/mount-disks
/usr/local/sbin/mount-disks
restorecon /srv/ext4 /srv/xfs /var/lib/sinter
umount /srv/ext4 /srv/xfs /var/lib/sinter
echo 0 >/proc/sys/vm/dirty_writeback_centisecs
echo 720000 >/proc/sys/fs/xfs/xfssyncd_centisecs

# A restart of this service leaves a copy of the configuration that it found.
cat >/etc/systemd/system/app.service <<'END'
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/bin/sh -c '[ ! -e /srv/ext4/app.conf ] || dd if=/srv/ext4/app.conf of=/srv/xfs/loaded conv=fsync'
END
systemctl daemon-reload
systemctl start app

if "${no_flush:?}"; then ln -s /usr/bin/true /usr/local/bin/sync; fi

# The less is cached, the less there is to save, and nothing stale is left of the data disks.
/usr/bin/sync
echo 3 >/proc/sys/vm/drop_caches

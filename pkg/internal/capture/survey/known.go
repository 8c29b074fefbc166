package survey

import "github.com/sinter/sinter/pkg/internal/syntax/pattern"

// This file holds what is known of Debian's and Red Hat's systems beyond what their package databases say.

// crontabs holds the users' crontabs on Red Hat, and on Debian the folder that does.
const crontabs = "/var/spool/cron"

// Keyrings is where many vendors have people put the key of their repository.
const Keyrings = "/usr/share/keyrings"

// dataDirs are where people put what no package does. Their entries are named as left out.
var dataDirs = []string{"/opt", "/srv", "/var/www", "/usr/local/bin", "/usr/local/sbin"}

// identityPaths would make two machines one, or cut a second one off.
var identityPaths = pattern.List{
	"/etc/ssh/ssh_host_*", "/etc/{machine-id,machine-info,hostid,hostname,mailname,hosts,adjtime}",
	"/etc/ssl/certs/ssl-cert-snakeoil.pem", "/etc/ssl/private/ssl-cert-snakeoil.key", "/etc/krb5.keytab",
	"/etc/{resolv.conf,netplan,cloud}", "/etc/network/interfaces{,.d}", "/etc/systemd/network", "/etc/NetworkManager/system-connections",
	"/etc/sysconfig/network{,-scripts}", "/etc/udev/rules.d/*persistent-net*",
	"/etc/{fstab,crypttab,mdadm.conf,blkid.tab}", "/etc/mdadm/mdadm.conf", "/etc/lvm/{archive,backup,devices}", "/etc/multipath/{wwids,bindings}",
	"/etc/iscsi/initiatorname.iscsi", "/etc/nvme/host{id,nqn}", "/etc/zfs/zpool.cache", "/etc/initramfs-tools/conf.d/resume",
	"/etc/default/grub{,.d}", "/etc/kernel/cmdline", "/etc/pki/{consumer,entitlement}", "/etc/popularity-contest.conf",
}

// derivedPaths follow from other things, whenever they were written, or are surveyed in another form.
var derivedPaths = pattern.List{
	"/etc/{passwd,group,shadow,gshadow,subuid,subgid}{,-,.lock}", "/etc/security/opasswd{,.old}", "/etc/{.pwd.lock,.updated,mtab}",
	"/etc/{ld.so.cache,aliases.db,mailcap}", "/etc/udev/hwdb.bin", "/etc/console-setup/cached_*", "/etc/apparmor.d/cache",
	"/etc/ssl/certs/{ca-certificates.crt,java}", "/etc/pki/ca-trust/extracted", "/etc/selinux/*/{policy,contexts}",
	"/etc/apt/apt.conf.d/01autoremove-*", "/etc/dnf/{versionlock.toml,plugins/versionlock.list}",
	crontabs + "/{atjobs,atspool}",
}

// derivedLinks are as derivedPaths, but a file in their place is somebody's.
var derivedLinks = pattern.List{
	"/etc/alternatives/*", "/etc/alternatives-admindir", "/etc/ssl/certs/*", "/etc/rc?.d/*", "/etc/rc.d/rc?.d/*", "/etc/runit/runsvdir/default/*",
	"/etc/crypto-policies/back-ends/*", "/etc/{vconsole.conf,default/locale}",
	"/etc/profile.d/70-systemd-shell-extra.sh", "/etc/ssh/ssh_config.d/20-systemd-ssh-proxy.conf",
}

// scriptedPaths are written by helpers that the packages' scripts call, so no script need name them.
var scriptedPaths = pattern.List{
	"/etc/pam.d/common-*", "/etc/{shells,nsswitch.conf,ca-certificates.conf,locale.gen,timezone,localtime,opt}", "/etc/python3/debian_config",
	"/etc/credstore{,.encrypted}", "/etc/postgresql", "/etc/apache2/{mods,conf}-enabled", "/etc/apparmor.d/local", "/etc/{sgml,xml}",
	"/etc/systemd/user/*.wants", "/etc/systemd/system/*.wants/{getty@tty1.service,remote-fs.target,machines.target,systemd-*}",
}

// scriptedLinks are links that such scripts make, and that people remove or put a file in place of.
var scriptedLinks = pattern.List{"/etc/localtime", "/etc/*/sites-enabled/{default,000-default.conf}"}

// scriptPaths hold programs, which people turn off with chmod -x.
var scriptPaths = pattern.List{"/etc/{cron.{hourly,daily,weekly,monthly,yearly},update-motd.d,grub.d,init.d}/*"}

// machinePackages belong to the hardware, the boot or the installer.
var machinePackages = pattern.List{
	"package:linux-{image,headers,modules,generic,virtual,firmware}*", "package:kernel{,-core,-modules*}", "package:{grub,shim}*",
	"package:{firmware-*,*-firmware,*-microcode,microcode_ctl,efibootmgr,cloud-init,cloud-guest-utils,cloud-initramfs-*}",
	"package:{installation-report,tasksel,task-english,ubuntu-minimal,gpg-pubkey}",
}

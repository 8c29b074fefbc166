#!/usr/bin/env bash
# host.sh keep DIR LAYERS NAME OVERLAY_OPTIONS PYTHON runs one lab host until stdin closes.
# host.sh discard DIR removes what is left of one.
#
# Waiting on a pipe means that the host goes away however its owner ends, SIGKILL included.
set -euo pipefail
umask 022

dir=$2
group=$(findmnt -n -t cgroup2 -o TARGET | sed -n 1p)$(sed -n 's/^0:://p' /proc/self/cgroup)/sinter-lab-${dir##*/}

# boot runs as PID 1 of the host's new namespaces and becomes its systemd.
boot() {
	local layers=$1 name=$2 options=$3 python=$4 root=$dir/root node pid variable
	# /proc is still the controller's here, so this is the PID as seen from outside.
	read -r pid _ </proc/self/stat
	mount -t overlay overlay -o "lowerdir=$layers,upperdir=$dir/upper,workdir=$dir/work,$options" "$root"
	mount -t proc proc "$root/proc"
	mount --bind -o ro "$root/proc/sys" "$root/proc/sys"
	# A host may change the settings of its own network and name, and no other. Some of
	# netfilter's are the whole machine's, though each network namespace shows them.
	for node in "$root"/proc/sys/{net,kernel/hostname,kernel/domainname}; do
		mount --bind "$node" "$node"
		mount -o remount,bind,rw "$node"
	done
	node=$root/proc/sys/net/netfilter
	[ ! -d "$node" ] || mount --bind -o ro "$node" "$node"
	mount -t sysfs -o ro sysfs "$root/sys"
	mount -t cgroup2 cgroup2 "$root/sys/fs/cgroup"
	mount -t tmpfs -o mode=755 tmpfs "$root/run"
	mount -t tmpfs -o mode=755 tmpfs "$root/dev"
	cp -a /dev/{null,zero,full,random,urandom,tty} "$root/dev/"
	mkdir "$root/dev/pts" "$root/.old"
	mount -t devpts -o newinstance,ptmxmode=0666,mode=620,gid=5 devpts "$root/dev/pts"
	ln -s pts/ptmx "$root/dev/ptmx"
	if [ "$python" = false ]; then
		for node in "$root"/usr/bin/python3*; do rm "$node"; done
	fi
	hostname "$name"
	cd "$root"
	pivot_root . .old
	/usr/bin/umount -l /.old
	/usr/bin/rmdir /.old
	echo "$pid"
	# The env of uutils 0.0.30 forks, so through env -i systemd would not be PID 1.
	for variable in $(compgen -e); do export -n "${variable?}"; done
	container=lab exec /usr/bin/setpriv \
		--bounding-set -sys_module,-sys_time,-sys_rawio,-mknod,-syslog,-audit_control,-audit_read /sbin/init >&2
}

discard() {
	local made
	if made=$(cat "$dir/cgroup" 2>/dev/null) && [ -d "$made" ]; then
		echo 1 >"$made/cgroup.kill"
		while grep -q 'populated 1' "$made/cgroup.events"; do sleep 0.02; done
		find "$made" -depth -type d -exec rmdir {} +
	fi
	if ! rm -rf --one-file-system "$dir" 2>/dev/null; then
		# A test made a file immutable.
		chattr -R -f -i -a "$dir" || true
		rm -rf --one-file-system "$dir"
	fi
}

keep() {
	local name=$2 type
	trap discard EXIT
	echo "$group" >"$dir/cgroup"
	mkdir -p "$dir"/{upper/etc/ssh,work,root} "$group"
	echo "$name" >"$dir/upper/etc/hostname"
	printf '127.0.0.1 localhost\n127.0.1.1 %s\n' "$name" >"$dir/upper/etc/hosts"
	for type in ed25519 ecdsa; do
		ssh-keygen -q -t $type -N '' -C "$name" -f "$dir/upper/etc/ssh/ssh_host_${type}_key"
	done
	(
		echo $BASHPID >"$group/cgroup.procs"
		exec unshare --mount --pid --uts --ipc --net --cgroup --fork --kill-child bash "$0" boot "$dir" "$@"
	) </dev/null 3<&- &
	disown
	exec >&-
	read -r _ || true
}

case $1 in
keep) keep "${@:3}" ;;
boot) boot "${@:3}" ;;
discard) discard ;;
esac

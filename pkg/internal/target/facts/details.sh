# shellcheck shell=sh
# The facts that are gathered only for a recipe that names them. Nothing in this file changes anything.

# details TOPIC... prints a section or several for each topic.
details() {
	for topic; do
		"details_$topic" 2>/dev/null </dev/null
	done
	return 0
}

# first_line LABEL FILE prints a section, and starts no process.
first_line() {
	part "$1"
	line=''
	[ ! -r "$2" ] || IFS= read -r line <"$2"
	printf %s "$line"
}

# This is the only topic that may ask a name server, and so wait.
details_fqdn() {
	part names
	getent hosts "$(uname -n)"
}

details_kernel() { first_line kernel /proc/sys/kernel/osrelease; }

details_release() { first_line release /etc/debian_version; }

details_cpus() {
	part cpus
	sed -n 's/^cpu[0-9].*/cpu/p' /proc/stat
}

details_memory() { first_line memory /proc/meminfo; }

details_selinux() { first_line selinux /sys/fs/selinux/enforce; }

details_virtualization() {
	part virtualization
	if command -v systemd-detect-virt >/dev/null; then
		systemd-detect-virt
	elif [ -e /run/.containerenv ]; then
		echo podman
	elif [ -e /.dockerenv ]; then
		echo docker
	fi
}

# Looking a route up sends no packet. Without iproute2 the kernel's tables say nearly as much.
details_network() {
	part interfaces
	while IFS=': ' read -r name counters; do
		case $counters in *'|'*) continue ;; esac
		mac=''
		[ ! -r "/sys/class/net/$name/address" ] || read -r mac <"/sys/class/net/$name/address"
		printf '%s %s\n' "$name" "$mac"
	done </proc/net/dev
	part if_inet6
	cat /proc/net/if_inet6
	if listed=$(ip -o -4 address show); then
		part addresses
		printf '%s\n' "$listed"
		part source4
		ip -o -4 route get 1.0.0.0
		part source6
		ip -o -6 route get 2000::
	else
		part local
		sed -n '/\/32 host LOCAL/{x;p;x;};/|--/h' /proc/net/fib_trie
		part route
		cat /proc/net/route
		part ipv6_route
		cat /proc/net/ipv6_route
	fi
}

# shellcheck shell=sh
# Reading the package database and the package lists. Nothing here changes either.

# choose_manager MANAGER sets $manager, and names it in the reply.
# Before the controller knows the host's facts, MANAGER is empty and is guessed.
choose_manager() {
	if [ -n "$1" ]; then manager=$1; elif [ -e /etc/debian_version ]; then manager=apt; else manager=dnf; fi
	part manager
	echo "$manager"
}

# show_file LABEL PATH prints a file if it can be read.
show_file() {
	part "$1"
	[ ! -r "$2" ] || cat -- "$2"
}

# packages MANAGER prints the name, architecture, version and dpkg's status of
# every package. Asking for all costs no more, and no name is read as a pattern.
packages() {
	choose_manager "$1"
	if [ "$manager" = apt ]; then
		show_file marks /var/lib/apt/extended_states
		# shellcheck disable=SC2016 # dpkg's own field syntax
		set -- dpkg-query --show --showformat='${Package}\t${Architecture}\t${Version}\t${Status}\n'
	else
		case $(readlink -f /usr/bin/dnf) in
		*/dnf5) show_file locks5 /etc/dnf/versionlock.toml ;;
		*) show_file locks4 /etc/dnf/plugins/versionlock.list ;;
		esac
		set -- rpm --query --all --nosignature --nodigest --queryformat='%{NAME}\t%{ARCH}\t%{EVR}\tinstall ok installed\n'
	fi
	ask_manager "$@"
}

# ask_manager PROGRAM ARG... keeps what a program prints apart from its complaints.
ask_manager() {
	part answer
	complaints=$("$@" 2>&1 >&7)
	status=$?
	part complaints
	printf %s "$complaints"
	return "$status"
}

# list_times MANAGER prints the time, that of the last refresh unless there are
# no lists, and a file of the manager's configuration that has changed since.
list_times() {
	choose_manager "$1"
	if [ "$manager" = apt ]; then
		# Every refresh works in this folder, also one that finds nothing new.
		stamp=/var/lib/apt/lists/partial sources=/etc/apt
		set -- /var/lib/apt/lists/*_*
	else
		# Dnf touches a list that it has found to be current.
		# shellcheck disable=SC2012 # dnf makes these names
		stamp=$(ls -td /var/cache/dnf/*/repodata/*primary* /var/cache/libdnf5/*/repodata/*primary* 2>/dev/null | head -n 1)
		sources=/etc/yum.repos.d
		set -- "$stamp"
	fi
	[ -e "$1" ] && [ -e "$stamp" ] || return 0
	part times
	date +%s && stat -c '%Y %y' -- "$stamp"
	part changed
	find "$sources" -newercm "$stamp" -print -quit 2>/dev/null || true
}

# listed MANAGER all|newest NAME... prints the versions that the lists offer.
listed() {
	choose_manager "$1"
	versions=$2
	shift 2
	if [ "$manager" = dnf ]; then
		[ "$versions" = all ] || set -- --upgrades "$@"
		query_dnf evr "$@"
		return
	fi
	set -- show -- "$@"
	[ "$versions" = all ] || set -- --no-all-versions "$@"
	# Apt would save its cache again if that were out of date, so it then gets none.
	cache=/var/cache/apt/pkgcache.bin
	if [ -s "$cache" ] && [ -z "$(find /etc/apt /var/lib/apt/lists /var/lib/dpkg/status -newercm "$cache" -print -quit 2>/dev/null)" ]; then
		set -- --no-generate "$@"
	else
		set -- --option=Dir::Cache::pkgcache= --option=Dir::Cache::srcpkgcache= "$@"
	fi
	# Apt fails if it finds no name at all, so one that it always has is added.
	ask_manager apt-cache --option=APT::Cmd::Pattern-Only=true "$@" dpkg
}

# dnf_reasons prints why each package was installed.
dnf_reasons() {
	query_dnf reason --installed
}

# query_dnf TAG ARG... prints each package's name, architecture and TAG. It downloads nothing, and leaves no log.
# The format holds real tabs, because dnf 5 prints a \t as it stands.
query_dnf() {
	format="%{name}	%{arch}	%{$1}\\n"
	shift
	logs=$(mktemp -d) || return
	ask_manager timeout 120 dnf --quiet --cacheonly --setopt=logdir="$logs" repoquery --queryformat="$format" "$@"
	rm -rf -- "$logs"
	return "$status"
}

# file_locks prints the process, program and path of each lock that is held.
file_locks() {
	lslocks --noheadings --raw --notruncate --output PID,COMMAND,PATH 2>/dev/null
}

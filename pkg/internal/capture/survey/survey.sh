# shellcheck shell=sh
# Surveying a whole host. Nothing in this file changes anything.
# A file that a host may lack, or that only root may read, gives an empty section.

entry_format='%y %m %s %T@ %C@ %u %g\0%p\0%l\0'

# survey_walk DIGESTER SIZE ROOT [DIRECTORY...] describes all that is in ROOT, less
# the other directories, with the ACLs, and digests the files of at most SIZE bytes.
survey_walk() {
	digester=$1 size=$2 root=$3
	shift 3
	command -v find >/dev/null && command -v grep >/dev/null || return
	for skipped; do
		set -- "$@" -path "$skipped" -prune -o
		shift
	done
	part entries
	find "$root" -xdev \( "$@" -true \) \( -readable -printf 'r ' -o -printf '- ' \) -printf "$entry_format" 2>/dev/null
	part digests
	find "$root" -xdev "$@" -type f -size "-$((size + 1))c" -exec "$digester" -z -- {} + 2>/dev/null
	part acls
	! command -v getfacl >/dev/null || find "$root" -xdev "$@" ! -type l -exec getfacl -Enps -- {} + 2>/dev/null
	return 0
}

# survey_entries DEPTH PATH... describes the paths, and what lies up to DEPTH below them.
survey_entries() {
	depth=$1
	shift
	part entries
	[ $# = 0 ] || find "$@" -maxdepth "$depth" \( -readable -printf 'r ' -o -printf '- ' \) -printf "$entry_format" 2>/dev/null
}

survey_system() {
	for file in passwd group shadow login.defs fstab hosts timezone; do
		part "$file"
		cat "/etc/$file"
	done
	part mounts
	cat /proc/self/mounts
	part sysusers
	grep -H '^[ugm]' /usr/lib/sysusers.d/*.conf
	part alternatives
	grep -lx manual /var/lib/dpkg/alternatives/* /var/lib/alternatives/* /etc/alternatives-admindir/*
	part active
	[ ! -d /run/systemd/system ] || systemctl list-units --state=active,activating,reloading,deactivating,failed --type=service,timer,socket,path --plain --no-legend --full
} 2>/dev/null

# survey_dpkg PREFIXES prints the packages, and their paths that hold one of the lines of PREFIXES.
survey_dpkg() {
	part packages
	# shellcheck disable=SC2016 # dpkg's own field syntax
	dpkg-query --show --showformat='\n>${Package}\t${Architecture}\t${Version}\t${Status}\t${Essential}\t${Priority}\t${Section}\t${Provides}\t${Pre-Depends},${Depends}\t${Recommends}\t${Conffiles}' || return
	cd /var/lib/dpkg/info || return
	part marks
	cat /var/lib/apt/extended_states
	part paths
	grep -HF -e "$1" -- *.list
	part digests
	grep -hF -e "$(printf '%s\n' "$1" | sed 's,^/,  ,')" -- *.md5sums
	part ucf
	cat /var/lib/ucf/hashfile
	part ucf-owners
	cat /var/lib/ucf/registry
	part scripts
	grep -HiE '^[^#]*(/etc/|user|group|getent|chown|--home|--system)' -- *.preinst *.postinst
	part base-accounts
	cat /usr/share/base-passwd/*.master
	part unpacked
	find . ../status -maxdepth 1 \( -name '*.list' -o -name status \) -printf '%T@ %C@ %f\n'
	part log
	for log in /var/log/dpkg.log*; do
		case $log in *.gz) gzip -dc "$log" ;; *) cat "$log" ;; esac
	done | grep -E '^[^ ]+ [^ ]+ (startup|install|upgrade|status installed) '
	part enabled
	find /var/lib/systemd/deb-systemd-helper-enabled -type f ! -name '*.dsh-also' -printf '%P\n'
	part masked
	find /var/lib/systemd/deb-systemd-helper-masked -type f -printf '%P\n'
	return 0
} 2>/dev/null

# survey_dpkg_more DIGESTS LINES prints those of the digests that a packaged file has,
# and those of the lines that the package lists have, if all the lists can be searched.
survey_dpkg_more() {
	part templates
	[ -z "$1" ] || grep -ohF -e "$1" /var/lib/dpkg/info/*.md5sums
	for list in /var/lib/apt/lists/*_Packages.*; do
		case $list in *.diff_Index) ;; *) [ ! -e "$list" ] || return 0 ;; esac
	done
	for list in /var/lib/apt/lists/*_Packages; do [ -r "$list" ] || return 0; done
	part offered
	LC_ALL=C grep -hxF -e "$2" /var/lib/apt/lists/*_Packages
} 2>/dev/null

# survey_rpm PREFIXES is as survey_dpkg.
survey_rpm() {
	prefixes=$1
	set -- rpm --query --all --nosignature --nodigest --queryformat
	part packages
	"$@" '%{NAME}\t%{ARCH}\t%{EVR}\t%{INSTALLTID}\t%{INSTALLTIME}\t[%{PROVIDENAME},]\t[%{REQUIRENAME},]\n' || return
	part paths
	"$@" '[%{=NAME}\t%{FILEFLAGS}\t%{FILEMODES:octal}\t%{FILEUSERNAME}\t%{FILEGROUPNAME}\t%{FILEDIGESTS}\t%{FILELINKTOS}\t%{FILENAMES}\n]' | grep -F -e "$prefixes"
	part scripts
	"$@" '\n>>>>%{NAME}\n%{PREIN}\n%{POSTIN}\n%{POSTTRANS}\n'
	part locks4
	cat /etc/dnf/plugins/versionlock.list
	part locks5
	cat /etc/dnf/versionlock.toml
	part presets
	[ ! -d /run/systemd/system ] || systemctl list-unit-files --state=enabled,disabled --no-legend --full
	part reasons
	logs=$(mktemp -d) || return
	# These are real tabs, because dnf 5 prints a \t as it stands.
	timeout 120 dnf --quiet --cacheonly --disablerepo='*' --setopt=logdir="$logs" repoquery --installed --queryformat='%{name}	%{reason}	%{from_repo}\n'
	status=$?
	rm -rf -- "$logs"
	return "$status"
} 2>/dev/null

survey_units() {
	[ $# = 0 ] || systemctl show --property=Id,LoadState,UnitFileState,UnitFilePreset,CanReload,FragmentPath -- "$@" 2>/dev/null
}

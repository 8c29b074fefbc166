# shellcheck shell=sh

# packages MANAGER prints the name, architecture, version and dpkg's status of
# every package. Asking for all costs no more, and no name is read as a pattern.
# Before the controller knows the host's facts, MANAGER is empty and is guessed.
packages() {
	if [ -n "$1" ]; then :; elif [ -e /etc/debian_version ]; then set -- apt; else set -- dnf; fi
	part "$1"
	if [ "$1" = apt ]; then
		# shellcheck disable=SC2016 # dpkg's own field syntax
		dpkg-query --show --showformat='${Package}\t${Architecture}\t${Version}\t${Status}\n'
	else
		rpm --query --all --nosignature --nodigest \
			--queryformat='%{NAME}\t%{ARCH}\t%{EVR}\tinstall ok installed\n'
	fi </dev/null
}

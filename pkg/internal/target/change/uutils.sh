# shellcheck shell=sh
# What cannot be left to uutils. Its mkdir, cp and rm come back to a path by name, so an account
# that swaps the path for a link in time can lead them to any file. Its cp of a link even
# changes the mode of the link's target. The systems that have uutils have GNU tar and find, which follow no link.

has_gnu_coreutils() {
	[ -n "${coreutils:-}" ] || coreutils=$(mkdir --version)
	case $coreutils in *"GNU coreutils"*) ;; *) return 1 ;; esac
}

# can_mislead_tools DIRECTORY succeeds if another account could lead root's tools astray there.
can_mislead_tools() {
	[ -n "${root:-}" ] && ! has_gnu_coreutils || return 1
	case $(stat -c '%u %A' -- "$1") in "0 d"????-??-*) return 1 ;; esac
}

# make_private_directory NAME makes a directory here, with mode 0700.
make_private_directory() {
	if can_mislead_tools .; then
		tar -C / --no-recursion --mode=00700 --transform="s,.*,$1," -cf - . | tar -m --no-same-owner --no-same-permissions -xf -
	else
		mkdir -m 700 -- "$1"
	fi
}

# copy_file FROM TO OPTION... copies a regular file, with options for cp. TO is in a private directory.
copy_file() {
	from=$1 to=$2
	shift 2
	if ! can_mislead_tools "${from%/*}"; then
		# The copy of a large file, of 100 MB or more, must not outlast its run. The stamp has the size.
		old_size=${stamp:-} && old_size=${old_size%:*}
		set -- cp -PT "$@" -- "$from" "$to"
		case ${old_size##*:} in ?????????*) attended "$@" ;; *) "$@" ;; esac
		return
	fi
	held=${to%/*}/${stage:?}.held
	mkdir -- "$held" && copy_by_tar "${from%/*}" "$held" --no-recursion "./${from##*/}" &&
		[ -f "$held/${from##*/}" ] && [ ! -L "$held/${from##*/}" ] && cp -T "$@" -- "$held/${from##*/}" "$to"
	copied=$?
	rm -rf -- "$held"
	return "$copied"
}

# copy_by_tar DIRECTORY INTO [OPTION...] NAME... copies entries with all their metadata.
# Tar's status 1 says only that a file changed meanwhile, which cp does not mind either.
copy_by_tar() {
	tar_from=$1 tar_into=$2
	shift 2
	[ -z "$(
		{
			{ tar_with_metadata -C "$tar_from" --sparse -cf - "$@" || [ $? = 1 ] || echo failed >&3; } |
				tar_with_metadata -C "$tar_into" --warning=no-timestamp -xpf - || echo failed
		} 3>&1
	)" ]
}

tar_with_metadata() {
	tar --no-unquote --numeric-owner --acls --xattrs --xattrs-include='*' "$@"
}

# remove_recursively PATH... stays on one file system, which the rm of uutils does not.
remove_recursively() {
	if has_gnu_coreutils; then rm -rf --one-file-system -- "$@"; else find "$@" -xdev -delete; fi
}

# rename_entry FROM TO renames in one step. The mv of uutils takes a link to a directory for a
# directory, and refuses. The systems that have that mv call util-linux's rename "rename.ul".
rename_entry() {
	if [ -L "$1" ] || [ -L "$2" ]; then
		{ mv -fT -- "$1" "$2" || rename.ul -- "$1" "$2" "$1"; } 2>/dev/null && return
	fi
	mv -fT -- "$1" "$2"
}

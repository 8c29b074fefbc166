# shellcheck shell=sh
# Changing paths.
#
# An edit works in its pinned directory and by relative names, so no other
# account can lead it elsewhere. New entries are prepared in a private directory
# beside their destination, which nobody else can enter or move away, and land
# with one rename.

block=1048576

# configure STATE STAGE ROOT OWN names the state directory, the private directories, and our user and group.
configure() {
	# shellcheck disable=SC2034 # the other scripts use them
	state=$1 own=$4
	stage=$2 root=$3 halted='' stages='' stage_count=0
}

# edit DIRECTORY NAME STAMP DEBTS UNDO RECORD SIZE OPERATION ARG... runs one
# edit, unless an earlier one failed. SIZE bytes of content follow the request.
edit() {
	dir=$1 name=$2 stamp=$3 debts=$4 undo=$5 record=$6 unread=$7 incurred='' beside='' content=''
	shift 7
	if [ -n "$halted" ]; then
		status=76
	else
		enter "$dir" && "$@" && return
		status=$? halted=yes
		[ -z "$beside" ] || rm -f -- "../$beside"
		# shellcheck disable=SC2086 # a list of names
		[ "$status" = 79 ] || pay $incurred
	fi
	[ "$unread" = 0 ] || { take "$unread" of=/dev/null; } 8<&-
	return "$status"
}

# take BYTES OPERAND... reads content, and not a byte of what follows it.
take() {
	bytes=$1
	shift
	dd bs="$block" count="$bytes" iflag=count_bytes,fullblock status=none "$@"
}

# as_observed PATH checks that the entry is still the one that was compared.
as_observed() {
	if [ -z "$stamp" ]; then
		[ ! -e "$1" ] && [ ! -L "$1" ] && return
	else
		case $(stat -c "${stamp_format:?}" -- "$1" 2>/dev/null) in "$stamp"*) return 0 ;; esac
	fi
	return 77
}

# prepare PATH [SAVE] does what must precede the change itself. The entry is
# saved for a revert, unless SAVE is empty.
prepare() {
	as_observed "$1" || return
	[ -z "$undo" ] || remember "$undo" "$record" "${2-$1}" || return 80
	# shellcheck disable=SC2086 # a list of names
	[ -z "$debts" ] || owe $debts || return 80
}

# enter_stage [SHELTERED] moves into the private directory, and makes it on first use.
# SHELTERED says that no other account controls a name on the way to it.
enter_stage() {
	fresh=''
	if [ ! -d "$stage" ]; then
		make_private_directory "$stage" || return
		note_stage
		fresh=yes
	fi
	enter "${dir%/}/$stage" || return
	[ -O . ] || return 77
	# Whoever owns the directory above could give this one's name to another of ours, which would lack the file.
	if [ -n "$fresh" ]; then
		make_private "${1:-}" && true >"${stage#.}"
	else
		[ ! -L "${stage#.}" ] && [ -O "${stage#.}" ] || return 77
	fi
}

# note_stage leaves the private directory of $dir for sweep to remove.
note_stage() {
	stage_count=$((stage_count + 1))
	eval "stage_$stage_count=\${dir%/}/\$stage"
	stages="$stages \"\$stage_$stage_count\""
}

# make_private SHELTERED closes the new directory that we are in, and fails if anyone got in first.
# Under a default ACL, the mkdir of uutils grants what the ACL does, whatever mode it is given.
make_private() {
	if [ -z "$1" ] || ! has_gnu_coreutils; then
		case $(stat -c %a .) in 700 | 2700) ;; *) chmod go= . || return ;; esac
	fi
	for planted in * .[!.]* ..?*; do
		[ ! -e "$planted" ] && [ ! -L "$planted" ] || return 77
	done
}

# sweep removes the private directories.
sweep() {
	cd / || return
	[ -z "${stages:-}" ] || eval "remove_recursively $stages" 2>/dev/null
	stages='' stage_count=0
}

# land PATH puts a staged entry in its place.
land() {
	prepare "../$name" && rename_entry "$1" "../$name"
}

# set_metadata PATH OWNER MODE. The mode comes last, because chown clears setuid and setgid.
set_metadata() {
	[ -z "$2" ] || chown -- "$2" "$1" || return
	chmod -- "$3" "$1"
}

# receive writes the content to ./NAME, flushed, and sets $digest. In a batch it has arrived already.
receive() {
	size=$unread
	if [ -n "$content" ]; then
		print_content "$content" | dd of="./$name" bs="$block" conv=fsync status=none && digest=$(sha256sum <"./$name")
	elif [ "$size" -gt "$block" ]; then
		receive_blocks 5<&0 8>"./$name" && [ "$(stat -c %s -- "./$name")" = "$size" ]
	else
		unread=0
		{ take "$size" of="./$name" conv=fsync; } 8<&- && digest=$(sha256sum <"./$name")
	fi
}

# receive_blocks digests the file while it grows. If a write fails, dd has read
# the blocks that are in the file, and one more.
receive_blocks() {
	said=$({ write_and_follow | sha256sum; } 2>&1)
	unread=0 digest=${said##*"${nl:?}"}
	case $said in *"${nl}failed$nl"*) ;; *) return 0 ;; esac
	written=$(stat -c %s -- "./$name") && unread=$((size - (written / block + 1) * block))
	[ "$unread" -gt 0 ] || unread=0
	printf %s "$said"
	return 1
}

# write_and_follow prints the content that it writes. Tee would make the link wait for each 8 KiB to be digested.
write_and_follow() {
	take "$size" of="./$name" conv=fsync <&5 &
	writer=$!
	tail -c +1 -f -s 0.005 --pid="$writer" -- "./$name" 2>/dev/null &
	wait "$writer" || printf '\nfailed\n' >&2
	wait
}

# put DIGEST OWNER MODE SHELTERED [BESIDE RUN ARGUMENTS...] writes a file.
put() {
	enter_stage "$4" || return
	[ -z "$stamp" ] || without_acl "./$name" || return
	receive || return
	# The tail of uutils can end before it has followed a large file to the end.
	[ "${digest%% *}" = "$1" ] || digest=$(sha256sum <"./$name")
	if [ "${digest%% *}" != "$1" ]; then
		echo "the content that arrived is not what was sent"
		return 1
	fi
	[ -z "$2" ] || chown -- "$2" "./$name" || return
	if [ -n "$stamp" ]; then
		# Landing checks the old file, but another account could have swapped it back by then.
		if [ -z "$4" ]; then as_observed "../$name"; else [ -f "../$name" ] && [ ! -L "../$name" ]; fi || return 77
		# This carries over ACLs and extended attributes, and follows no link.
		copy_file "../$name" "./$name" --attributes-only --preserve=mode,xattr || return
		[ -f "./$name" ] && [ ! -L "./$name" ] || return 77
		keep_label "./$name" "../$name" || return
	else
		label "./$name" "${dir%/}/$name" file || return
	fi
	choose_mode "./$name" "$3" && chmod -- "${mode:?}" "./$name" || return
	shift 4
	if [ $# != 0 ]; then
		validate "$@"
	elif [ "$size" -gt "$block" ]; then
		land_digested "$(stat -c "$stamp_format" -- "./$name")"
	else
		land "./$name"
	fi
}

# land_digested STAMP lands a large file, and keeps its digest for digest_large, with the version that it holds for.
# The rename gives the file a new change time, so STAMP shows that nobody has written to it since.
land_digested() {
	land "./$name" || return
	# shellcheck disable=SC2034 # observe.sh uses it
	written_digest=$digest written_version=$(stat -c "$stamp_format %z" -- "../$name" 2>/dev/null)
	[ "${written_version%% *}" = "$1" ] || written_version=''
}

# validate BESIDE RUN ARGUMENTS... lands the file if a program approves of it.
# Where it is safe, the program sees the file beside its destination, so that relative includes work.
validate() {
	staged=./$name
	if [ -n "$1" ]; then
		mv -T -- "$staged" "../$1" || return
		beside=$1 staged=../$1
	fi
	shift
	verdict=$(run "$@" 7>&1)
	case $verdict in
	*"${mark:?} status 0$nl"*) land "$staged" ;;
	*)
		printf %s "$verdict"
		return 78
		;;
	esac
}

# process_id prints what a validating program needs to reach the pinned directory.
process_id() {
	echo $$
}

# restore SAVED OWNER MODE puts back a file that remember saved.
restore() {
	enter_stage && without_acl "./$name" || return
	cp -aT -- "$1" "./$name" && set_metadata "./$name" "$2" "$3" && sync -- "./$name" && land "./$name"
}

# make_directory OWNER MODE. An account other than root can move only a directory that it may write to.
make_directory() {
	enter_stage && mkdir -- "./$name" && choose_mode "./$name" "$2" && label "./$name" "${dir%/}/$name" dir || return
	set -- "$1" "$mode"
	if [ -n "$root" ]; then
		set_metadata "./$name" "$1" "$2" && land "./$name"
	else
		set_metadata "./$name" "$1" "$2" && chmod u+w "./$name" && land "./$name" || return
		chmod -- "$2" "../$name" || return 79
	fi
}

# make_link TARGET OWNER
make_link() {
	enter_stage && ln -sT -- "$1" "./$name" || return
	[ -z "$2" ] || chown -h -- "$2" "./$name" || return
	if [ -L "../$name" ]; then keep_label "./$name" "../$name"; else label "./$name" "${dir%/}/$name" lnk_file; fi || return
	land "./$name"
}

# adjust OWNER MODE changes the metadata of what is there. Root holds the entry
# open and works on that, in case its name is given to a link meanwhile.
adjust() {
	if [ -z "$root" ]; then
		sweep && enter "$dir" && prepare "./$name" '' || return
		adjust_path "./$name" "$@"
		return
	fi
	prepare "./$name" '' || return
	{
		case $(stat -L -c "$stamp_format" /proc/self/fd/5) in
		"$stamp"*) adjust_path /proc/self/fd/5 "$@" ;;
		*) return 77 ;;
		esac
	} 5<"./$name"
}

# Flushing the directory would not flush the entry's own metadata. Some entries, such as those in /sys, cannot be flushed.
adjust_path() {
	[ -z "$2" ] || chown -- "$2" "$1" || return
	if ! chmod -- "$3" "$1"; then
		[ -z "$2" ] && return 1
		return 79
	fi
	[ ! -r "$1" ] || sync -- "$1" 2>/dev/null || true
}

remove_file() {
	prepare "./$name" && rm -f -- "./$name"
}

remove_directory() {
	sweep && enter "$dir" && prepare "./$name" && rmdir -- "./$name"
}

remove_tree() {
	sweep && enter "$dir" && prepare "./$name" || return
	remove_recursively "./$name" || return 79
}

# finish DIRECTORY... ends a run of edits, and flushes the directories that they were in.
finish() {
	halted=''
	sweep
	for dir; do
		shift
		if [ -d "$dir" ] && [ -r "$dir" ]; then set -- "$@" "$dir"; fi
	done
	[ $# = 0 ] || flush "$@"
}

# flush PATH... puts the content of files, and the names in directories, on the disk.
# Without -d, the sync of uutils would flush every file system of the host.
flush() {
	sync -d -- "$@"
}

# tidy DIRECTORY... removes what a killed apply of this account left staged.
# Without the lock, that could be the work of a live one.
tidy() {
	[ -n "${locked:-}" ] && [ -n "${uid:-}" ] || return 0
	for dir; do
		cd -P -- "$dir" 2>/dev/null || continue
		for name in ".sinter-$uid."????????????*; do
			if [ -f "$name" ]; then
				rm -f -- "$name"
			elif [ -O "$name" ]; then
				remove_recursively "./$name"
			fi
		done
	done
	cd / || return
}

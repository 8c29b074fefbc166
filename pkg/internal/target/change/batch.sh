# shellcheck shell=sh
# Staging the entries of many edits together, with a few processes for all of them.
#
# This only works ahead. Each edit still checks its own path, writes its own ledger and
# lands in its turn. If any staging fails, all of it is dropped, and each edit does its
# own work, so the failure is reported for the edit that it belongs to.

# batch_begin SIZE reads the contents of the batch's files, one to a line as printf's %b takes them.
batch_begin() {
	batch_good=yes batch_landed=0
	[ "$1" != 0 ] || return 0
	{ lines=$(take "$1"); } 8<&-
	spaces=$IFS IFS=${nl:?} n=0
	set -f
	# shellcheck disable=SC2034 # eval uses it
	for line in $lines; do
		n=$((n + 1))
		eval "content_$n=\${line#=}"
	done
	set +f
	IFS=$spaces lines=''
}

# print_content NUMBER prints one of those. Printf is built in, so the content is in no process's arguments.
print_content() {
	eval "printf %b \"\${content_$1:-}\""
}

# ahead FUNCTION ARG... does one part of the staging.
ahead() {
	[ -n "$batch_good" ] && [ -z "${halted:-}" ] || return 0
	"$@" >/dev/null 2>&1 && return
	batch_good=''
	sweep
}

# make_stages DIRECTORY... does at once what enter_stage does on first use. No other account controls the way to these.
make_stages() {
	for dir; do
		shift
		enter "$dir" || return
		[ -d "${stage:?}" ] || { note_stage && set -- "$@" "${dir%/}/$stage"; }
	done
	[ $# != 0 ] || return 0
	mkdir -m 700 -- "$@" && modes=$(stat -c %a -- "$@") || return
	for mode in $modes; do
		[ "${mode#2}" = 700 ] || return
	done
	for made; do true >"$made/${stage#.}" || return; done
}

# stage_in DIRECTORY [INHERITS] moves into its private directory. With INHERITS, it fails if that has a default ACL.
stage_in() {
	# shellcheck disable=SC2034 # copy_file would take the last edit's
	dir=$1 stamp=''
	enter "$dir" && enter_stage || return
	[ -z "${2:-}" ] || { find_default_acl && [ -z "$acl_mode" ]; }
}

# stage_files FIRST DIGESTS PATH... writes the contents from number FIRST on. DIGESTS is what sha256sum must say of them.
stage_files() {
	n=$1 digests=$2
	shift 2
	for staged; do
		print_content "$n" >"$staged" || return
		n=$((n + 1))
	done
	[ "$(sha256sum -- "$@")" = "$digests" ]
}

# stage_owner OWNER PATH... needs no process for what is ours already. The tests -O and -G would follow a link.
stage_owner() {
	owner=$1
	shift
	if [ "$owner" = "${own:?}" ]; then
		for staged; do
			shift
			if [ -L "$staged" ] || [ ! -O "$staged" ] || [ ! -G "$staged" ]; then set -- "$@" "$staged"; fi
		done
	fi
	[ $# = 0 ] || chown -h -- "$owner" "$@"
}

# stage_attributes DIRECTORY OLD... carries over the ACLs and extended attributes of files that will be replaced. It follows no link.
stage_attributes() {
	stage_in "$1" && shift || return
	for old; do
		[ -f "$old" ] && [ ! -L "$old" ] || return
	done
	if can_mislead_tools ..; then
		for old; do copy_file "$old" "${old#.}" --attributes-only --preserve=mode,xattr || return; done
	else
		cp -P --attributes-only --preserve=mode,xattr -t . -- "$@" || return
	fi
	for old; do
		[ -f "${old#.}" ] && [ ! -L "${old#.}" ] || return
	done
}

# stage_labels DIRECTORY PATH... labels entries as their edits would.
stage_labels() {
	has_selinux || return 0
	stage_in "$1" && shift || return
	for staged; do
		# Where the policy has no label for an entry, it must inherit the final one of its directory.
		case $staged in ./*/*) return 1 ;; esac
		if [ -L "$staged" ]; then type=lnk_file; elif [ -d "$staged" ]; then type=dir; else type='file'; fi
		if [ -L ".$staged" ] || { [ "$type" = file ] && [ -f ".$staged" ]; }; then
			keep_label "$staged" ".$staged"
		else
			label "$staged" "${dir%/}${staged#.}" "$type"
		fi || return
	done
}

# start_flush PATH... runs flush in the background, until await_flushes.
start_flush() {
	sync -d -- "$@" &
	flushes="${flushes:-} $!"
}

await_flushes() {
	unflushed=0
	for job in $flushes; do wait "$job" || unflushed=1; done
	flushes=''
	return "$unflushed"
}

# batch_edit ARG... is edit, unless the entry has landed, or been removed, with one before it.
batch_edit() {
	if [ "$batch_landed" = 0 ]; then edit "$@"; else batch_landed=$((batch_landed - 1)); fi
}

# land_staged CONTENT INSIDE FOLLOWERS OPERATION ARG... lands what was staged or, failing that, runs the operation.
# The next edits may land with this one: INSIDE counts those that are staged in it, or FOLLOWERS has their paths, one to a line.
land_staged() {
	# shellcheck disable=SC2034 # edit.sh uses it
	content=$1 inside=$2 followers=$3
	shift 3
	if [ -z "$batch_good" ]; then
		"$@"
		return
	fi
	enter_stage || return
	[ -e "./${name:?}" ] || [ -L "./$name" ] || return 77
	if [ -n "$followers" ] && has_gnu_coreutils; then
		spaces=$IFS IFS=$nl
		set -f
		# shellcheck disable=SC2086 # a list of paths
		set -- $followers
		set +f
		IFS=$spaces
		prepare "../$name" || return
		until_complaint mv -i -t .. -- "./$name" "$@"
		count_gone "$@" && return
	fi
	land "./$name" && batch_landed=$inside
}

# remove_files STAMPS PATH... is remove_file. The PATHs of the next edits go with it, if they all still have their STAMPS.
remove_files() {
	stamps=$1
	shift
	prepare "./$name" || return
	if has_gnu_coreutils && [ "$(stat -c "${stamp_format:?}" -- "$@" 2>/dev/null)" = "$stamps" ]; then
		until_complaint rm -f -- "./$name" "$@"
		count_gone "$@" && return
	fi
	remove_file
}

# count_gone PATH... fails if this edit's own entry is still here. Otherwise it notes how many of the next have gone with it.
count_gone() {
	[ ! -e "./$name" ] && [ ! -L "./$name" ] || return
	for next; do
		if [ -e "$next" ] || [ -L "$next" ]; then break; fi
		batch_landed=$((batch_landed + 1))
	done
}

# until_complaint PROGRAM ARG... stops mv or rm at the first path that fails, or whose name is taken.
# GNU's would go on, so it is given a pipe without a reader for its first complaint or question,
# and dies of that. The loop waits for the reader to go, and proves that such a write is fatal here.
until_complaint() {
	{
		(while echo; do :; done)
		[ $? = 141 ] && exec "$@" 2>&1
	} </dev/null 2>/dev/null | true
}

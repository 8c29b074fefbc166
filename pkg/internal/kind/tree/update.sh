# shellcheck shell=sh
# Changing a tree.
#
# What is new is unpacked in a private directory, under the names that it will
# have, and then renamed into place from within each pinned directory. Another
# account may rename the private directory, so it is reached through descriptor 4.

tree_stage=/proc/self/fd/4

# tree_begin BASE STAGE starts the changes below BASE, with a private directory there if STAGE is set.
tree_begin() {
	tree_base=$1 tree_failed=''
	enter "$tree_base" || return
	[ -n "$2" ] || return 0
	# The run has tidied the tree's top, but BASE may be a mount below that.
	# shellcheck disable=SC2034 # enter_stage uses it
	sweep && tidy "$tree_base" && dir=$tree_base && enter "$tree_base" && enter_stage || return
	mkdir new held && chmod 00700 new && exec 4<. || return
	! command -v setfacl >/dev/null || setfacl -k new 2>/dev/null
	if has_selinux; then part selinux; fi
}

# tree_step FUNCTION ARG... runs a function, unless an earlier one failed.
tree_step() {
	[ -z "$tree_failed" ] || return 76
	"$@" && return
	tree_failed=$?
	return "$tree_failed"
}

# tree_with SIZE FUNCTION ARG... is tree_step for a function that works on a list of names.
tree_with() {
	tree_read "$1"
	shift
	tree_step "$@"
}

# tree_each COMMAND... runs a command on the names that were read.
tree_each() {
	printf %s "${tree_names:-}" | base64 -d | xargs -0r "$@"
}

# tree_inherit gives the staged mirrors of directories the default ACLs of the real ones.
tree_inherit() {
	command -v setfacl >/dev/null && enter "$tree_base" || return 0
	acls=$(tree_each getfacl -nsP -- 2>/dev/null)
	[ -n "$acls" ] || return 0
	cd -P "$tree_stage/new" && printf '%s\n' "$acls" | sed -E '/^# (owner|group|flags):/d' | setfacl --restore=-
}

# tree_carry DIRECTORY MIRROR NAME... makes files with the ACLs and extended
# attributes of those that they will replace. Tar then writes into them.
tree_carry() {
	enter "$1" || return
	mirror=$tree_stage/new/$2
	shift 2
	if has_gnu_coreutils; then
		cp -P --parents --attributes-only --preserve=mode,xattr -t "$mirror" -- "$@"
	else
		copy_by_tar . "$mirror" --no-recursion --hard-dereference "$@"
	fi && cd -P -- "$mirror" || return
	for name; do
		[ -f "$name" ] && [ ! -L "$name" ] || return 77
		[ -w "$name" ] || chmod u+w -- "$name" || return
	done
}

# tree_restore FOLDER NAME stages, under that name, what an apply kept in the folder.
tree_restore() {
	mkdir -p -- "$tree_stage/new/$2" && cd -P -- "$1" || return
	if has_gnu_coreutils; then cp -aT . "$tree_stage/new/$2"; else copy_by_tar . "$tree_stage/new/$2" .; fi
}

# tree_unpack DIRECTORY SIZE unpacks the payload in a private directory. Tar's dots show the watchdog that content is arriving.
tree_unpack() {
	if ! tree_step tree_touch "$1/../progress"; then
		{ take "$2" of=/dev/null; } 8<&-
		return 1
	fi
	{ complaints=$(take "$2" | tree_extract "$1" 2>&1); } 8>"$1/../progress"
	case $complaints in *"tar has succeeded") return 0 ;; esac
	printf %.2000s "$complaints"
	tree_step false
}

tree_touch() {
	true >"$1"
}

tree_extract() {
	tar -x -f - -b 128 --no-unquote -C "$1" -pm --same-owner --numeric-owner --overwrite --checkpoint=1 --checkpoint-action=dot >&8 &&
		echo "tar has succeeded"
	cat >/dev/null
}

# tree_labels TYPE prints the SELinux label that the policy has for each path or, without a type, the label that it has now.
tree_labels() {
	part labels
	if [ -n "$1" ]; then tree_each matchpathcon -n -m "$1"; else tree_each stat -c %C --; fi 2>/dev/null
	true
}

# tree_label CONTEXT NAME... labels what is staged.
tree_label() {
	cd -P "$tree_stage/new" || return
	tree_context=$1
	shift
	! chcon -h -- "$tree_context" "$@" 2>/dev/null || return 0
	for name; do set_label "$name" "$tree_context" || return; done
}

# tree_record FOLDER SIZE keeps the payload as the list of changes for a revert. A list that is there is whole.
tree_record() {
	if ! { state_folder "$1/files" && tree_touch "$1/partial"; }; then
		{ take "$2" of=/dev/null; } 8<&-
		return 1
	fi
	{ take "$2" | { cat >&8 || cat >/dev/null; }; } 8>"$1/partial"
	[ "$(stat -c %s -- "$1/partial")" = "$2" ] && flush "$1/partial" && mv -T -- "$1/partial" "$1/changes"
}

# tree_save DIRECTORY FOLDER NAME... keeps entries that will be replaced or removed. It follows no link.
tree_save() {
	enter "$1" || return
	folder=$2
	shift 2
	if has_gnu_coreutils; then cp -a --parents -t "$folder" -- "$@"; else copy_by_tar . "$folder" --no-recursion "$@"; fi
}

# tree_flush PATH puts all that has been written to its file system on the disk.
tree_flush() {
	sync -f -- "$1"
}

# tree_remove DIRECTORY NAME... removes entries. A directory goes only if it is empty.
tree_remove() {
	enter "$1" || return
	shift
	rm -fd -- "$@"
}

# tree_move DIRECTORY STAGED... renames what is staged into place.
tree_move() {
	enter "$1" || return
	shift
	! mv -f -t . -- "$@" 2>/dev/null || return 0
	# What is left is tried alone, for its complaint, or for the sake of an mv that mistakes links.
	for staged; do
		if [ -e "$staged" ] || [ -L "$staged" ]; then rename_entry "$staged" "./${staged##*/}" || return; fi
	done
}

# tree_adjust DIRECTORY OWNER MODE HOLD IDENTITIES NAME... sets owners and modes.
# Chmod follows links. So where another account could swap the names, HOLD is set,
# and it works on hard links to them in the private directory.
tree_adjust() {
	enter "$1" || return
	owner=$2 mode=$3 hold=$4 identities=$5
	shift 5
	[ -z "$hold" ] || { ln -Pf -t "$tree_stage/held" -- "$@" && cd -P "$tree_stage/held"; } || return
	[ -z "$identities" ] || [ "$(find "$@" -maxdepth 0 -printf %y%i)" = "$identities" ] || return 77
	[ -z "$owner" ] || chown -h -- "$owner" "$@" || return
	[ -z "$mode" ] || chmod -- "$mode" "$@"
}

# tree_adjust_opened is tree_adjust for one file whose name is not UTF-8, which the tools of uutils refuse.
tree_adjust_opened() {
	enter "$1" || return
	{
		[ "$(find -H /proc/self/fd/5 -maxdepth 0 -printf %y%i)" = "$5" ] || return 77
		[ -z "$2" ] || chown -- "$2" /proc/self/fd/5 || return
		[ -z "$3" ] || chmod -- "$3" /proc/self/fd/5
	} 5<"$6"
}

# tree_end FLUSH clears away what was staged, and flushes the changes if FLUSH is set.
tree_end() {
	exec 4<&-
	unset tree_names
	sweep
	[ -z "$1" ] || tree_flush "$tree_base"
}

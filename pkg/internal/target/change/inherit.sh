# shellcheck shell=sh
# What a staged entry takes from its surroundings: its directory's default ACL, and an SELinux label.
# These functions work in the private directory, which has the default ACL of the one that it is in.

# find_default_acl sets $acl_mode to the mode that the default ACL gives a new file, or to nothing
# if there is none. A default ACL takes the place of the umask, so this needs no ACL tool.
find_default_acl() {
	acl_mode=''
	[ ! -e "${stage:?}.no-acl" ] || return 0
	if [ ! -e "$stage" ]; then
		umask 777
		true >"$stage"
		umask 077
		[ -e "$stage" ] || return
	fi
	acl_mode=0$(stat -c %a -- "$stage") || return
	[ "$acl_mode" != 00 ] || { acl_mode='' && true >"$stage.no-acl"; }
}

# choose_mode PATH MODE sets $mode for a new entry. A MODE that starts with "<" was
# not declared, and grants the group and others no more than the default ACL would.
choose_mode() {
	mode=${2#<}
	[ "$mode" != "$2" ] || return 0
	find_default_acl || return
	[ -n "$acl_mode" ] || return 0
	allowed=$((acl_mode))
	if [ -d "$1" ]; then
		made=0$(stat -c %a -- "$1") || return
		# The mkdir of uutils overrides the ACL. Then whoever may read may search.
		if [ $((made & 0666)) = "$allowed" ]; then allowed=$((made)); else allowed=$((allowed | (allowed & 0444) >> 2)); fi
	fi
	mode=$(printf %05o $((mode & (allowed | 07700))))
}

# without_acl FILE sees to it that FILE, which is yet to be written, inherits no ACL.
# Copying another file's attributes onto it would not take one away.
without_acl() {
	find_default_acl || return
	[ -n "$acl_mode" ] || return 0
	if command -v setfacl >/dev/null; then
		true >"$1" && setfacl -b -- "$1"
	elif has_gnu_coreutils; then
		install -m 600 /dev/null "$1"
	else
		echo "its directory has a default ACL, which the new file would gain (install the package acl)"
		return 1
	fi
}

# label PATH DESTINATION TYPE gives a staged entry the SELinux label that the
# policy has for its destination. TYPE is file, dir or lnk_file.
label() {
	has_selinux || return 0
	context=$(matchpathcon -n -m "$3" "$2" 2>/dev/null) && [ "$context" != '<<none>>' ] || return 0
	set_label "$1" "$context"
}

# keep_label PATH OLD gives a staged entry the label of the one that it replaces.
keep_label() {
	has_selinux || return 0
	context=$(stat -c %C -- "$2" 2>/dev/null) || return 0
	set_label "$1" "$context"
}

# Every distribution's policy package brings matchpathcon with it.
has_selinux() {
	[ -e /sys/fs/selinux/enforce ] && command -v matchpathcon >/dev/null
}

# set_label PATH CONTEXT. A confined account may set the type but not the user,
# and a file system without the option seclabel holds no labels at all.
set_label() {
	! chcon -h -- "$2" "$1" 2>/dev/null || return 0
	case ,$(findmnt -n -o OPTIONS -T .), in
	*,seclabel,*) context=${2#*:*:} && chcon -h -t "${context%%:*}" -- "$1" ;;
	esac
}

# shellcheck shell=sh
# Reading a tree. Nothing in this file changes anything.
#
# Names travel as a payload, each ended by a NUL, so that a few processes serve
# any number of them. Only find prints them back: it spells every byte as it is.

tree_format='%y %m %U %G %s %D %i %C@ %p\0%l\0'

# tree_tools TOOL... names those that are missing.
tree_tools() {
	for tool; do
		command -v "$tool" >/dev/null || echo "$tool"
	done
}

# tree_read SIZE takes in a list of names. A variable cannot hold a NUL, hence base64.
tree_read() {
	{ tree_names=$(dd bs=64K count="$1" iflag=count_bytes,fullblock status=none | base64); } 8<&-
}

# tree_open DIRECTORY enters it, and says where that has led.
tree_open() {
	cd -P -- "$1" 2>/dev/null && cd -P /proc/self/cwd || return
	part real
	printf %s "$PWD"
}

# tree_list COMMAND... sends what a command prints, and then its complaints. Any complaint is a failure.
tree_list() {
	part sink
	complaints=$("$@" 2>&1 >&7)
	part complaints
	printf %.2000s "$complaints"
}

# tree_describe DIRECTORY LIMIT SINCE SIZE describes the entries that the payload names. It digests, and
# marks with #, those that are files of less than LIMIT bytes and, if SINCE is set, have changed after that time.
tree_describe() {
	tree_read "$4"
	tree_open "$1" || return 0
	if [ "$4" -gt 16384 ]; then tree_list tree_in_halves "$2" "$3"; else tree_list tree_find p "$2" "$3"; fi
}

# tree_in_halves LIMIT SINCE digests on two processors. Tail holds one half's output until that has ended, so the two never mix.
tree_in_halves() {
	tree_find '2~2p' "$@" | tail -c 1000000000 | { tree_find '1~2p' "$@"; cat; }
}

# tree_find SHARE LIMIT SINCE works on the names that the sed command SHARE prints.
# Find fails for a name that is absent, so its complaints are dropped, and tree_vouch makes those that count.
tree_find() {
	# shellcheck disable=SC2016 # the inner shell's own parameters
	tree_share "$1" sh -c 'format=$1 limit=$2 since=$3; shift 3
		exec find "$@" -maxdepth 0 -type f -size "-${limit}c" ${since:+-newerct "@$since"} -printf "#$format" \
			-exec sh -c "exec sha256sum -z -- \"\$@\" 2>&3" sh {} + -o -printf "$format" 3>&2 2>/dev/null
	' sh "$tree_format" "$2" "$3"
	case $? in
	0) ;;
	123) tree_vouch "$1" ;;
	*) echo "find did not finish" >&2 ;;
	esac
}

# tree_share SHARE COMMAND... runs a command on those names.
tree_share() {
	share=$1
	shift
	printf %s "$tree_names" | base64 -d | sed -zn "$share" | xargs -0r "$@"
}

# tree_vouch SHARE complains unless find works, and each of those names can be looked at or is absent.
# Pathchk tells absence from a stale mount or a broken disk. That of uutils refuses a name that is not UTF-8, and so gets only ASCII.
tree_vouch() {
	find . -maxdepth 0 -newerct @0 -printf '' || echo "find is not that of GNU findutils" >&2
	refused=''
	pathchk -- "$(printf '\377')" 2>/dev/null || refused='*[! -~]*'
	# shellcheck disable=SC2016 # the inner shell's own parameters
	tree_share "$1" sh -c 'refused=$1; shift; for name; do
		[ -d "${name%/*}" ] || continue
		[ -x "${name%/*}" ] || { printf "%s: Permission denied\n" "$name" >&2; exit; }
		case $name in $refused) ;; *) printf "%s\0" "$name" ;; esac
	done' sh "$refused" | xargs -0r pathchk --
}

# tree_walk DIRECTORY TEST... describes all that is below it on its file system. It passes
# over what Sinter has staged and what the tests match, and marks with ! a directory that it may not read.
tree_walk() {
	[ ! -L "$1" ] && tree_open "$1" || return 0
	shift
	tree_list tree_persist find . -ignore_readdir_race -xdev -mindepth 1 -name '.sinter-[0-9]*.????????????*' -prune \
		-o \( -false "$@" \) -prune -printf "$tree_format" \
		-o -type d ! \( -readable -executable \) -prune -printf "!$tree_format" \
		-o -printf "$tree_format"
}

# tree_persist COMMAND... tries a walk three times, and complains only of the last. Find fails
# for a directory that is removed under it, as it does for one that it cannot read, but only once.
tree_persist() {
	"$@" 2>/dev/null || "$@" 2>/dev/null || "$@" || echo "find did not finish" >&2
}

# tree_recall FOLDER prints the list of changes that an apply kept there.
tree_recall() {
	[ -e "$1/changes" ] || return 0
	part changes
	cat -- "$1/changes"
}

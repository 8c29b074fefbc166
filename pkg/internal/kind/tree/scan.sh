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

# tree_list COMMAND... sends what a command prints, and then its complaints about anything but absence.
tree_list() {
	part sink
	complaints=$("$@" 2>&1 >&7 | sed '/^find: .*: No such file or directory$/d; /^find: .*: Not a directory$/d')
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
tree_find() {
	# shellcheck disable=SC2016 # the inner shell's own parameters
	printf %s "$tree_names" | base64 -d | sed -zn "$1" | xargs -0r sh -c 'format=$1 limit=$2 since=$3; shift 3
		exec find "$@" -maxdepth 0 -type f -size "-${limit}c" ${since:+-newerct "@$since"} -printf "#$format" -exec sha256sum -z -- {} + -o -printf "$format"
	' sh "$tree_format" "$2" "$3"
}

# tree_walk DIRECTORY TEST... describes all that is below it on its file system. It passes
# over what Sinter has staged and what the tests match, and marks with ! a directory that it may not read.
tree_walk() {
	[ ! -L "$1" ] && tree_open "$1" || return 0
	shift
	tree_list find . -xdev -mindepth 1 -name '.sinter-[0-9]*.????????????*' -prune \
		-o \( -false "$@" \) -prune -printf "$tree_format" \
		-o -type d ! \( -readable -executable \) -prune -printf "!$tree_format" \
		-o -printf "$tree_format"
}

# tree_recall FOLDER prints the list of changes that an apply kept there.
tree_recall() {
	[ -e "$1/changes" ] || return 0
	part changes
	cat -- "$1/changes"
}

# shellcheck shell=sh
# Copying a path before an apply.

# backup_begin DIRECTORY makes a run's directory, which must be new.
backup_begin() {
	state_folder "${1%/*}" && mkdir -m 700 -- "$1"
}

# backup DIRECTORY NAME TYPE DESTINATION copies one entry out of its pinned directory.
backup() {
	mkdir -p -- "${4%/*}" && enter "$1" || return
	if [ "$3" != directory ]; then
		# Without -R, cp follows no link and enters no directory that takes the file's place.
		if has_gnu_coreutils; then copy --remove-destination -- "./$2" "$4"; else copy_by_tar . "${4%/*}" --no-recursion "./$2"; fi
		return
	fi
	enter "${1%/}/$2" || return
	if ! has_gnu_coreutils; then
		mkdir -p -- "$4" && copy_by_tar . "$4" .
		return
	fi
	# Cp walks a tree by name, so an account that swaps a directory for a link
	# could lead it outside. Any swap shows in the change time of a directory.
	for _ in 1 2 3; do
		before=$(shared_directories)
		copy -R -- . "$4"
		status=$?
		[ "$(shared_directories)" != "$before" ] || return "$status"
		rm -rf -- "$4"
	done
	echo "another account kept changing it during the copy"
	return 1
}

# Cp fails if it cannot keep what --preserve names. With "all" it only tries for labels and other attributes.
copy() {
	attended cp -PT --preserve=all "$@"
}

# shared_directories prints the change times of the directories, from here down, that other accounts can write to.
shared_directories() {
	[ -n "${root:-}" ] || return 0
	description=$(stat -c '%u %A %i %z' .)
	case $description in "0 d"????-??-*) ;; *) echo "$description" ;; esac
	for name in * .[!.]* ..?*; do
		if [ -d "$name" ] && [ ! -L "$name" ]; then (enter "$PWD/$name" && shared_directories); fi
	done
}

backup_end() {
	sync -f -- "$1"
}

# shellcheck shell=sh
# A package's file waits in a folder of its own, which only the holder of the host's lock uses.

# receive_package FOLDER NAME SIZE writes the content that follows, and prints its digest.
receive_package() {
	if ! { rm -rf -- "$1" && state_folder "$1"; }; then
		{ take "$3" of=/dev/null; } 8<&-
		return 1
	fi
	{ take "$3" of="$1/$2"; } 8<&- || return
	part digest
	sha256sum <"$1/$2"
}

discard_package() {
	rm -rf -- "$1"
}

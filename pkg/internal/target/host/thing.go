package host

// Thing is something on a host that has a name, such as a path, a user or a unit.
type Thing struct {
	// Class is the sort of thing, in the words of a message.
	Class, Name string
}

// PathClass is the class of a path.
const PathClass = "path"

package host

// Query collects what resources want observed. The zero value asks nothing.
type Query struct {
	paths          []pathQuestion
	mounts         bool
	accounts       bool
	owners, groups []string
	probes         []probeQuestion
	homes          []homeQuestion
}

type pathQuestion struct {
	path   string
	detail detail
	// size is that of the content which a file is compared with.
	size int64
}

// detail is how much of a path is wanted beyond its entry.
type detail uint8

const (
	entryOnly detail = iota
	withDigest
	comparison
	withContent
	withListing
	followed
)

// Entry asks what is at a path.
func (q *Query) Entry(path string) { q.paths = append(q.paths, pathQuestion{path, entryOnly, 0}) }

// Digest asks for the entry and, if it is a file, its digest.
func (q *Query) Digest(path string) { q.paths = append(q.paths, pathQuestion{path, withDigest, 0}) }

// Comparison asks what [State.LocateToCompare] needs. If the size is not known
// yet, 0 will do: a large file of the right size then costs a second round.
func (q *Query) Comparison(path string, size int64) {
	q.paths = append(q.paths, pathQuestion{path, comparison, size})
}

// Content asks for the entry and, if it is a file, its bytes.
func (q *Query) Content(path string) { q.paths = append(q.paths, pathQuestion{path, withContent, 0}) }

// Listing asks for the entry and, if it is a directory, the entries in it.
func (q *Query) Listing(path string) { q.paths = append(q.paths, pathQuestion{path, withListing, 0}) }

// Existence asks whether a path leads to anything.
func (q *Query) Existence(path string) { q.paths = append(q.paths, pathQuestion{path, followed, 0}) }

// Mounts asks for the mount points.
func (q *Query) Mounts() { q.mounts = true }

// Accounts asks for the local users and groups.
func (q *Query) Accounts() { q.accounts = true }

// Owner asks for the id of a user, local or not.
func (q *Query) Owner(name string) { q.accounts, q.owners = true, append(q.owners, name) }

// Group asks for the id of a group, local or not.
func (q *Query) Group(name string) { q.accounts, q.groups = true, append(q.groups, name) }

// gaps is what one round of observation has to ask.
type gaps struct {
	// entries says for each path whether its digest is wanted too.
	entries map[string]bool
	// large holds the files that are to be digested if they have this size.
	large    map[string]int64
	contents map[string]*Entry
	// peeks holds paths whose content is wanted, though it is not known yet what is there.
	peeks    map[string]bool
	listings map[string]bool
}

func (g *gaps) entry(path string, digest bool) {
	if g == nil {
		return
	}
	if g.entries == nil {
		g.entries = map[string]bool{}
	}
	g.entries[path] = g.entries[path] || digest
}

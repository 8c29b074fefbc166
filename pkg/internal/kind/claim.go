package kind

import "github.com/sinter/sinter/pkg/internal/target/host"

// Claim is a resource's hold on one thing.
type Claim struct {
	host.Thing
	Hold Hold
	// Type is what the resource puts at a path.
	Type host.Type
}

// Hold says how far a [Claim] goes. Two claims on one thing conflict if one owns it and the other is more than named.
type Hold uint8

const (
	// Owned things have one resource.
	Owned Hold = iota
	// OwnedSubtree also covers all below a path that no other resource claims.
	OwnedSubtree
	// Shared things may have several resources, such as a file that each edits a part of.
	Shared
	// Named paths are not managed, but no purge removes them.
	Named
)

// PathClaim returns the claim of a resource that owns a path.
func PathClaim(path string, what host.Type) Claim {
	return Claim{Thing: host.Thing{Class: host.PathClass, Name: path}, Type: what}
}

// NamedPath returns the claim of a resource that does not manage a path, but relies on it or brings it about.
func NamedPath(path string) Claim {
	return Claim{Thing: host.Thing{Class: host.PathClass, Name: path}, Hold: Named}
}

// Owns reports whether no other resource may manage the thing.
func (c Claim) Owns() bool { return c.Hold == Owned || c.Hold == OwnedSubtree }

// Writes reports whether the claim is on a path that the resource may change.
func (c Claim) Writes() bool { return c.Class == host.PathClass && c.Hold != Named }

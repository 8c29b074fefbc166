package lab

import (
	"cmp"
	"os"
)

// System is what a host runs.
type System string

// The systems of the lab.
const (
	Debian12 System = "debian12"
	Debian13 System = "debian13"
	Uutils   System = "uutils"  // Debian 13 with uutils as its coreutils, and sudo-rs
	BusyBox  System = "busybox" // Debian 13 with BusyBox as its shell and basic tools
)

// suites has the release of Debian that each system is made from.
var suites = map[System]string{Debian12: "bookworm", Debian13: "trixie", Uutils: "trixie", BusyBox: "trixie"}

// DefaultSystem is the system of a host that asks for none: that of
// SINTER_LAB_SYSTEM, or else Debian 12.
func DefaultSystem() System { return cmp.Or(System(os.Getenv("SINTER_LAB_SYSTEM")), Debian12) }

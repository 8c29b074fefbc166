package engine

import (
	"fmt"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// Unmanaged makes an audit list what no recipe of the run declares.
type Unmanaged struct {
	// Lister is shared by the jobs of one host, and the last of them asks it.
	Lister Lister
	IsLast bool
	// IsDrift says that anything listed is drift.
	IsDrift bool
}

// Lister knows what the recipes declare, and what else a host has.
type Lister interface {
	// Examined is told of each resource whose values are known.
	Examined(kind.Resource)
	List(*host.Observer) (strays []stream.Stray, unreadable []string, err error)
}

// listUnmanaged changes the audit's verdict only if what it lists is drift.
func (a *auditor) listUnmanaged() {
	u := a.Unmanaged
	if u == nil || !u.IsLast {
		return
	}
	strays, unreadable, err := u.Lister.List(a.session.Observer)
	switch {
	case err != nil:
		a.addRemark("cannot list what is unmanaged: " + err.Error())
		a.indeterminate = a.indeterminate || u.IsDrift
		return
	case len(unreadable) > 0:
		a.addRemark(fmt.Sprintf("more may be unmanaged in %d paths that could not be read, such as %s (give --sudo)", len(unreadable), unreadable[0]))
		a.indeterminate = a.indeterminate || u.IsDrift
	}
	a.drifted = a.drifted || u.IsDrift && len(strays) > 0
	a.emit(stream.Unmanaged{Execution: a.Target.Execution, Things: strays})
}

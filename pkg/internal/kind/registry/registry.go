// Package registry lists the resource types.
package registry

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/account"
	"github.com/sinter/sinter/pkg/internal/kind/alternative"
	"github.com/sinter/sinter/pkg/internal/kind/authorizedkeys"
	"github.com/sinter/sinter/pkg/internal/kind/command"
	"github.com/sinter/sinter/pkg/internal/kind/cron"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/kind/hostname"
	"github.com/sinter/sinter/pkg/internal/kind/mount"
	"github.com/sinter/sinter/pkg/internal/kind/packages"
	"github.com/sinter/sinter/pkg/internal/kind/repository"
	"github.com/sinter/sinter/pkg/internal/kind/service"
	"github.com/sinter/sinter/pkg/internal/kind/sysctl"
	"github.com/sinter/sinter/pkg/internal/kind/timezone"
	"github.com/sinter/sinter/pkg/internal/kind/tree"
	"github.com/sinter/sinter/pkg/internal/target/change"
)

var kinds = []kind.Kind{
	account.Group,
	account.User,
	alternative.Kind,
	authorizedkeys.Kind,
	command.Kind,
	cron.Kind,
	file.Directory,
	file.File,
	file.Link,
	file.Merge,
	file.Template,
	hostname.Kind,
	mount.Kind,
	packages.Kind,
	repository.Kind,
	service.Kind,
	sysctl.Kind,
	timezone.Kind,
	tree.Kind,
}

// Lookup returns a fresh Spec to decode into. The function is that of a state file, or empty for a recipe.
func Lookup(name, function string) (kind.Spec, bool) {
	for _, k := range kinds {
		if k.Name == name && (function == "" || slices.Contains(k.Functions, function)) {
			return k.New(function), true
		}
	}
	return nil, false
}

// Types lists the types by name.
func Types() (names []string) {
	for _, k := range kinds {
		names = append(names, k.Name)
	}
	slices.Sort(names)
	return names
}

// NewUndo returns a fresh Undo of the given name to decode into.
func NewUndo(name string) (change.Undo, bool) {
	undos := []change.Undo{new(change.EditUndo)}
	for _, k := range kinds {
		if k.NewUndo != nil {
			undos = append(undos, k.NewUndo())
		}
	}
	for _, undo := range undos {
		if undo.Traits().Name == name {
			return undo, true
		}
	}
	return nil, false
}

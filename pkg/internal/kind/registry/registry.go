// Package registry lists the resource types.
package registry

import (
	"maps"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/account"
	"github.com/sinter/sinter/pkg/internal/kind/command"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/kind/packages"
	"github.com/sinter/sinter/pkg/internal/kind/service"
)

type entry struct {
	spec func(function string) kind.Spec
	// functions are those of state files that load into this type.
	functions []string
}

var registry = map[string]entry{
	"command":    {command.New, []string{"cmd.run"}},
	"directory":  {file.NewDirectory, []string{"file.directory"}},
	"file":       {file.New, []string{"file.managed", "file.absent"}},
	"file_merge": {file.NewMerge, nil},
	"group":      {account.NewGroup, []string{"group.present", "group.absent"}},
	"link":       {file.NewLink, []string{"file.symlink"}},
	"package":    {packages.New, []string{"pkg.installed", "pkg.removed"}},
	"service":    {service.New, []string{"service.running", "service.dead", "service.enabled"}},
	"template":   {file.NewTemplate, []string{"file.managed"}},
	"user":       {account.NewUser, []string{"user.present", "user.absent"}},
}

// Lookup returns a fresh Spec to decode into. The function is that of a state file, or empty for a recipe.
func Lookup(typ, function string) (kind.Spec, bool) {
	k, known := registry[typ]
	if !known || function != "" && !slices.Contains(k.functions, function) {
		return nil, false
	}
	return k.spec(function), true
}

// Types lists the types by name.
func Types() []string { return slices.Sorted(maps.Keys(registry)) }

// Package kinds owns the registry of resource types.
package kinds

import (
	"maps"
	"slices"

	"github.com/sinter/sinter/pkg/internal/resource"
	"github.com/sinter/sinter/pkg/internal/resource/account"
	"github.com/sinter/sinter/pkg/internal/resource/command"
	"github.com/sinter/sinter/pkg/internal/resource/file"
	"github.com/sinter/sinter/pkg/internal/resource/pack"
	"github.com/sinter/sinter/pkg/internal/resource/service"
)

type kind struct {
	spec func(function string) resource.Spec
	// functions are those of state files that load into this type.
	functions []string
}

var registry = map[string]kind{
	"command":    {command.New, []string{"cmd.run"}},
	"directory":  {file.NewDirectory, []string{"file.directory"}},
	"file":       {file.New, []string{"file.managed", "file.absent"}},
	"file_merge": {file.NewMerge, nil},
	"group":      {account.NewGroup, []string{"group.present", "group.absent"}},
	"link":       {file.NewLink, []string{"file.symlink"}},
	"package":    {pack.New, []string{"pkg.installed", "pkg.removed"}},
	"service":    {service.New, []string{"service.running", "service.dead", "service.enabled"}},
	"template":   {file.NewTemplate, []string{"file.managed"}},
	"user":       {account.NewUser, []string{"user.present", "user.absent"}},
}

// Lookup returns a fresh Spec to decode into. The function is that of a state file, or empty for a recipe.
func Lookup(typ, function string) (resource.Spec, bool) {
	k, known := registry[typ]
	if !known || function != "" && !slices.Contains(k.functions, function) {
		return nil, false
	}
	return k.spec(function), true
}

// Types lists the types by name.
func Types() []string { return slices.Sorted(maps.Keys(registry)) }

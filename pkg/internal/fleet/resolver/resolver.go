// Package resolver owns the way from a command line to the records that say
// what to do where: loading, choosing hosts, overriding vars, naming the run.
// It contacts no host.
package resolver

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// Request is one invocation.
type Request struct {
	usage.Target
	// Operands holds a file or, with Match, a function and its words.
	Operands []string
	// Match is the TARGET of the ad hoc form.
	Match string
	// Job names work that needs no recipe and no operands. Its executions have that
	// name for their recipe and only a target record. With an inventory it selects every host.
	Job string
	// Quiet leaves out the progress records.
	Quiet bool
	// Unsaved says that the stream will not be kept, so no key need be made for it.
	Unsaved bool

	// command is the work of an ad hoc command's Job.
	command *stream.Command
	// selection is nil unless only part of each recipe is to run.
	selection *model.Selection
}

// Emit takes the records before end. Warnings may come before begin.
type Emit func(stream.Record) error

// Validate emits a summary of each recipe of the request's file.
func Validate(r Request, emit Emit) error {
	work, err := r.load(new(document.Files), nil)
	if err != nil {
		return err
	}
	if work.bundle != nil {
		if err := emit(stream.Invocation{Bundle: work.bundle}); err != nil {
			return err
		}
	}
	for _, p := range work.parts {
		if err := cmp.Or(p.warn(p.declared.Warnings(), emit), emit(p.declared.Summary())); err != nil {
			return err
		}
	}
	return nil
}

// Resolve emits the records of every execution. They count only if it returns nil.
func Resolve(ctx context.Context, r Request, emit Emit) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := r.settle(); err != nil {
		return err
	}
	shard, err := r.shard()
	if err != nil {
		return err
	}
	if r.selection, err = model.NewSelection(r.Tags, r.SkipTags, r.Only); err != nil {
		return err
	} else if r.selection != nil && r.Job != "" {
		return errors.New("--tags, --skip-tags and --only select resources of a recipe, and this command has none")
	}
	var client *sshconfig.Client
	if !r.NoSSHConfig {
		client = sshconfig.Find(r.AllowProxy)
	}
	var reach *lookup
	if r.Host != "" {
		// ssh -G takes about as long as loading does, so the two run side by side.
		reach = startLookup(ctx, client, []string{r.Host}, r.connection)
	}

	store := &pin.Store{MakeKey: !r.Unsaved}
	files := &store.Documents
	work, err := r.load(files, store)
	if err != nil {
		return err
	}
	fleet, err := r.choose(files, work, emit)
	if err != nil {
		return err
	}
	vars, err := newOverrides(r.Vars, fleet, work)
	if err != nil {
		return err
	}
	if err := vars.checkInputs(work, fleet); err != nil {
		return err
	}
	if err := emit(r.begin(work, fleet, vars)); err != nil {
		return err
	}
	if fleet.inventory != nil {
		requests, err := fleet.requests(r.connection(""))
		if err != nil {
			return err
		}
		if shard != nil {
			if err := fleet.narrow(shard, requests, func(emit Emit) error { return r.write(work, fleet, vars, "", nil, emit) }); err != nil {
				return err
			}
			// The digest has had the warnings, which the stream must get too.
			for _, p := range work.parts {
				clear(p.warned)
			}
			if err := emit(shard); err != nil {
				return err
			}
		}
		reach = startLookup(ctx, client, fleet.hosts(), func(host string) sshconfig.Request { return requests[host] })
	}
	var connections map[string]*stream.SSH
	if reach != nil {
		progress := emit
		if r.Quiet || client == nil || slices.ContainsFunc(work.parts, (*part).hasSecrets) {
			progress = func(stream.Record) error { return nil }
		}
		if connections, err = reach.wait(progress); err != nil {
			return err
		}
	}
	return r.write(work, fleet, vars, NewRunID(), connections, emit)
}

// write emits the records that say what to do on the fleet's selected hosts.
func (r *Request) write(work *work, fleet *fleet, vars *overrides, runID string, connections map[string]*stream.SSH, emit Emit) error {
	if err := fleet.describe(work, emit); err != nil {
		return err
	}
	if r.command != nil {
		if err := emit(r.command); err != nil {
			return err
		}
	}
	for i, p := range work.parts {
		target := stream.Target{Path: p.recipe.Path, RunID: runID, Sudo: r.Sudo}
		if work.bundle != nil {
			target.RunID = bundleRunID(runID, i, p.recipe.Name)
		}
		for _, host := range fleet.selected[i] {
			target.Execution, target.SSH = stream.Execution{Recipe: p.recipe.Name, Host: host}, connections[host]
			if err := p.write(target, vars, emit); err != nil {
				return err
			}
		}
	}
	// A host's vars may decide whether its recipe names the inventory, so this record comes last.
	if vars.shared.record != nil {
		if err := emit(vars.shared.record); err != nil {
			return err
		}
	}
	// Ids and tags can depend on a host's vars, so only now is it known whether each name matches.
	return r.selection.Check()
}

// connection is what the command line says about reaching host.
func (r *Request) connection(host string) sshconfig.Request {
	return sshconfig.Request{Host: host, Port: r.Port, User: r.User, KnownHosts: r.KnownHosts, IdentityFiles: r.Identities}
}

// NewRunID returns the name of a run: the time in UTC, and a random part.
func NewRunID() string {
	var random [4]byte
	rand.Read(random[:])
	return fmt.Sprintf("%s-%x", time.Now().UTC().Format("20060102T150405Z"), random)
}

var unfitForPath = regexp.MustCompile(`[^A-Za-z0-9._-]`)

// bundleRunID names one recipe's share of a run. It becomes a folder's name on the target.
func bundleRunID(runID string, index int, recipe string) string {
	const longest = 64
	name := unfitForPath.ReplaceAllString(recipe, "_")
	return fmt.Sprintf("%s-%02d-%s", runID, index+1, name[:min(len(name), longest)])
}

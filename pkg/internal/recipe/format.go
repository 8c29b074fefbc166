package recipe

import (
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// File is the top level of a recipe.
type File struct {
	Version   int                    `field:"version,required" doc:"The version of the format, which is 1."`
	Inputs    map[string]Input       `field:"inputs" doc:"Vars that have a declared type, and come from --var, the inventory or a use."`
	Vars      map[string]value.Value `field:"vars" doc:"Variables: each a literal, or a map with value or secret."`
	Computed  map[string]value.Value `field:"computed" doc:"Vars that are computed from other vars and from facts."`
	Env       map[string]value.Value `field:"env" doc:"The default environment of commands and packages, as for a proxy."`
	Exports   []string               `field:"exports" doc:"Vars that expressions can read of any host, as in inventory.hosts.NAME.vars."`
	Include   []string               `field:"include" doc:"Recipes to load first, relative to this file."`
	Resources []Resource             `field:"resources" doc:"What the host should have, in order."`
	Handlers  []Handler              `field:"handlers" doc:"Restarts, reloads and commands that run once, after the resources that notify them."`
	Targets   *Targets               `field:"targets" doc:"The hosts of an inventory that this recipe runs on."`
	Backup    *Backup                `field:"backup" doc:"What to copy on the target before an apply."`
	Ignore    []string               `field:"ignore_unmanaged" doc:"What audit --unmanaged is not to list: paths, or package:NAME, user:NAME, group:NAME, key:USER and unit:NAME, with wildcards."`
}

// Var is the long form of a variable.
type Var struct {
	Value     value.Value `field:"value" doc:"A string, number, boolean, list or map. It is never interpolated."`
	Secret    string      `field:"secret" doc:"An age file that holds the value, relative to this file."`
	Sensitive bool        `field:"sensitive" doc:"Whether to keep the value out of all output."`
}

// Input is an entry of `inputs`.
type Input struct {
	Type        string        `field:"type,required" enum:"string,number,boolean,list,map" doc:"What sort of value it takes."`
	Default     value.Value   `field:"default" doc:"Its value if none is given. Without a default it is required."`
	Choices     []value.Value `field:"choices" doc:"The values that it, or each item of a list, may have."`
	Description string        `field:"description" doc:"What it is for."`
	Sensitive   bool          `field:"sensitive" doc:"Whether to keep the value out of all output. It may then be given a secret."`
}

// Resource is an entry of `resources`. Its type gives the shape of With.
type Resource struct {
	named
	Type string      `field:"type,required" doc:"What kind of thing it is."`
	With value.Value `field:"with,required" doc:"The fields of that type."`
	controls
	Reactions
}

// Reactions holds the fields that the engine acts on, and that may also stand in `with`.
type Reactions struct {
	Retry     value.Value `field:"retry" doc:"How often to try if it fails: a number of further tries, or {attempts, interval}."`
	RestartOn []string    `field:"restart_on" doc:"For a service: resources to depend on, whose change restarts it."`
	ReloadOn  []string    `field:"reload_on" doc:"For a service: resources to depend on, whose change reloads it."`
}

// Use is the other entry of `resources`: all the resources of a component.
type Use struct {
	named
	Use  string                 `field:"use,required" doc:"A recipe without targets, or a folder that has a main.yaml, relative to this file."`
	With map[string]value.Value `field:"with" doc:"Values for the component's inputs and vars."`
	controls
}

type named struct {
	ID string `field:"id,required" doc:"Its name in reports and in depends_on."`
}

// controls holds the fields that say whether, how often and when an entry runs.
type controls struct {
	When      value.Value `field:"when,expression" doc:"A condition. If it is false, the resource is skipped."`
	Loop      value.Value `field:"loop" doc:"A list. Each item makes one resource, which sees it as item."`
	DependsOn []string    `field:"depends_on" doc:"Resources that must succeed first: id, id[N] for one item of a loop, or use/id."`
	OnChange  []string    `field:"on_change" doc:"Resources to depend on. This one runs only if one of them changed."`
	Notify    []string    `field:"notify" doc:"Handlers to run if this resource changes."`
	Tags      []string    `field:"tags" doc:"Names by which --tags and --skip-tags select it."`
	Sensitive bool        `field:"sensitive" doc:"Whether to keep its values out of all output."`
}

// Handler is an entry of `handlers`.
type Handler struct {
	handler
	Check  *kind.Program `field:"check" doc:"A program that must succeed before the service is touched."`
	Verify *kind.Program `field:"verify" doc:"A program that is tried afterwards, until it succeeds or its time is up."`
}

// handler is the part of a [Handler] that can be decoded before interpolation.
type handler struct {
	ID        string      `field:"id,required" doc:"Its name in notify."`
	Service   string      `field:"service" doc:"The systemd unit."`
	Action    string      `field:"action" enum:"restart,reload" doc:"What to do to the unit."`
	Command   value.Value `field:"command" doc:"The fields of a command, in place of service and action."`
	Sensitive bool        `field:"sensitive" doc:"Whether to keep its details out of all output."`
}

// Targets chooses hosts of an inventory.
type Targets struct {
	Hosts  []string `field:"hosts" doc:"Names of hosts."`
	Groups []string `field:"groups" doc:"Names of groups, whose hosts are added."`
	Once   bool     `field:"once" doc:"Whether to run on the first selected host only, as for a migration."`
}

// Record returns the targets as the stream has them.
func (t Targets) Record() *stream.Targets {
	return &stream.Targets{Hosts: append([]string{}, t.Hosts...), Groups: append([]string{}, t.Groups...), Once: t.Once}
}

// Backup lists what to copy.
type Backup struct {
	Paths []string `field:"paths,required" doc:"Absolute paths on the target."`
}

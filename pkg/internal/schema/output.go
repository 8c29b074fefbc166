package schema

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/fleet/listing"
	"github.com/sinter/sinter/pkg/internal/output/contract"
	"github.com/sinter/sinter/pkg/stream"
)

// What Sinter writes may gain fields, so these schemas allow those that they do not name.

func reportSchema() *node {
	d := deriver{definitions: map[string]*node{}}
	root := anyOf(
		d.of(reflect.TypeFor[contract.ValidateDocument]()),
		d.of(reflect.TypeFor[contract.ChangeDocument]()),
		d.of(reflect.TypeFor[contract.AuditDocument]()),
		d.of(reflect.TypeFor[contract.FleetDocument]()),
		d.of(reflect.TypeFor[contract.FactsDocument]()),
		d.of(reflect.TypeFor[contract.CommandDocument]()),
		d.of(reflect.TypeFor[listing.Document]()),
	)
	d.definitions["diffObject"].AllOf = []*node{
		when("type", string(stream.DiffSummary), &node{Required: []string{"current", "desired"}}),
		when("type", string(stream.DiffText), &node{Required: []string{"removed", "added"}}),
	}
	d.definitions["executionObject"].AnyOf = []*node{
		{Required: []string{"result"}},
		{Required: []string{"error"}},
		{Required: []string{"reason"}},
	}
	root.Definitions = d.definitions
	return root
}

// records holds one of each type of record, grouped by kind.
var records = [][]stream.Record{
	{stream.Begin{}}, {stream.End{}}, {stream.Error{}}, {stream.Warning{}}, {stream.Progress{}}, {stream.Invocation{}},
	{stream.Selection{}}, {stream.Validated{}}, {stream.Journal{}},
	{stream.Target{}}, {stream.Vars{}}, {stream.Backup{}}, {stream.Resource{}}, {stream.Handler{}}, {stream.Files{}}, {stream.Partial{}},
	{stream.Ignore{}}, {stream.Unmanaged{}},
	{stream.Shard{}}, {stream.Command{}}, {stream.Output{}}, {stream.FactValues{}}, {stream.Inventory{}},
	{stream.Run{}}, {stream.Batch{}}, {stream.Start{}}, {stream.Facts{}}, {stream.BackupResult{}}, {stream.Result{}, stream.Finding{}},
	{stream.Attempt{}}, {stream.Reload{}}, {stream.HandlerResult{}}, {stream.Reverted{}}, {stream.Outcome{}},
}

func streamSchema() *node {
	d := deriver{definitions: map[string]*node{}, nullLists: true}
	root := &node{
		Description: "Each line of a stream is one such object. Steps pass on the kinds that they do not know.",
		Type:        types{"object"}, Required: []string{"record"}, Properties: map[string]*node{"record": typed("string")},
		Definitions: d.definitions,
	}
	for _, forms := range records {
		kind, then := forms[0].Kind(), new(node)
		for _, record := range forms {
			then.AnyOf = append(then.AnyOf, d.of(reflect.TypeOf(record)))
		}
		// Only a warning and the progress of target resolution may leave their execution out.
		if _, ok := reflect.TypeOf(forms[0]).FieldByName("Execution"); ok && kind != stream.KindProgress && kind != stream.KindWarning {
			then.Required = []string{"recipe", "host"}
		}
		root.AllOf = append(root.AllOf, when("record", string(kind), then))
	}
	return root
}

// deriver describes Go types as encoding/json writes them.
type deriver struct {
	definitions map[string]*node
	// nullLists says that an empty list may be written as null.
	nullLists bool
}

func (d deriver) of(t reflect.Type) *node {
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
		return new(node)
	case t == reflect.TypeFor[time.Time]():
		return typed("string")
	case t == reflect.TypeFor[contract.TargetDocument]():
		return anyOf(d.of(reflect.TypeFor[contract.ChangeDocument]()), d.of(reflect.TypeFor[contract.AuditDocument]()))
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.of(t.Elem())
	case reflect.String:
		return &node{Type: types{"string"}, Enum: valuesOfType[t]}
	case reflect.Bool:
		return typed("boolean")
	case reflect.Int, reflect.Int64:
		return typed("integer")
	case reflect.Slice:
		return &node{Type: types{"array"}, Items: d.of(t.Elem())}
	case reflect.Map:
		return &node{Type: types{"object"}, Others: &others{d.of(t.Elem())}}
	case reflect.Struct:
		if d.definitions[t.Name()] == nil {
			d.define(t)
		}
		return &node{Ref: "#/definitions/" + t.Name()}
	}
	panic("schema: cannot describe " + t.String())
}

func (d deriver) define(t reflect.Type) {
	object := &node{Type: types{"object"}, Properties: map[string]*node{}}
	d.definitions[t.Name()] = object // before its fields, one of which may be of this type
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" {
			continue
		}
		member := d.of(f.Type)
		if values := cmp.Or(f.Tag.Get("enum"), valuesOfField[t.Name()+"."+name]); values != "" {
			member.Enum = strings.Split(values, ",")
		}
		if options == "" {
			object.Required = append(object.Required, name)
			if kind := f.Type.Kind(); kind == reflect.Pointer || kind == reflect.Slice && d.nullLists {
				member = orNull(member)
			}
		}
		object.Properties[name] = member
	}
}

// valuesOfType holds the closed sets that have a type of their own.
var valuesOfType = map[reflect.Type][]string{
	reflect.TypeFor[stream.Mode]():          {"plan", "apply", "audit", "run", "facts"},
	reflect.TypeFor[stream.Class]():         {"schema", "connect", "plan", "apply", "indeterminate"},
	reflect.TypeFor[stream.Status]():        {"success", "plan_error", "apply_failed", "indeterminate", "no_drift", "drift", "error", "not_run"},
	reflect.TypeFor[stream.Executed]():      {"not_run", "succeeded", "failed", "indeterminate"},
	reflect.TypeFor[stream.Change]():        {"none", "changed", "possible"},
	reflect.TypeFor[stream.Verification]():  {"not_applicable", "not_performed", "verified", "failed", "unknown"},
	reflect.TypeFor[stream.Disposition]():   {"normal", "skipped_by_condition", "guard_satisfied", "blocked_by_dependency", "blocked_by_fail_fast"},
	reflect.TypeFor[stream.DiffType]():      {"summary", "text", "redacted"},
	reflect.TypeFor[stream.Compliance]():    {"compliant", "drift", "not_auditable", "not_applicable", "error"},
	reflect.TypeFor[stream.ProgressState](): {"start", "item", "done", "failed", "indeterminate"},
}

// valuesOfField holds those of the stream's plain strings.
var valuesOfField = map[string]string{
	"BackupResult.status": "planned,completed,failed",
	"BackupEntry.status":  "planned,backed_up,absent,failed,not_run",
	"BackupEntry.kind":    "file,directory,symlink",
	"Handler.action":      "restart,reload,command",
	"HandlerResult.state": "NotRun,Succeeded,Failed,Indeterminate",
	"Reload.phase":        "resource,handler,final,planned",
	"Reload.trigger":      "pending_input,observed_stale,package_discovery",
}

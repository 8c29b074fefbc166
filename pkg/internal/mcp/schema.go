package mcp

import (
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/sinter/sinter/pkg/stream"
)

// documentSchema outlines the JSON report of one target. Clients put it before
// a model with every request, so the detail is left to `sinter schema report`.
func documentSchema(mode stream.Mode) *jsonschema.Schema {
	resource := object(map[string]*jsonschema.Schema{
		"id":         {Type: "string"},
		"type":       {Type: "string"},
		"loop_index": {Types: []string{"integer", "null"}},
		"sensitive":  {Type: "boolean"},
		"reason":     {Types: []string{"string", "null"}},
	})
	resource.Properties["subject"] = &jsonschema.Schema{Type: "string", Description: "The path, package, unit or account."}
	resource.Properties["cause"] = &jsonschema.Schema{Type: "string", Description: "Why it failed, even if the reason is redacted."}
	document := object(map[string]*jsonschema.Schema{
		"mode":      oneOf(mode),
		"resources": {Type: "array", Items: resource},
	})
	if mode == stream.ModeAudit {
		require(document, "status", oneOf(stream.StatusNoDrift, stream.StatusDrift, stream.StatusIndeterminate))
		require(document, "summary", &jsonschema.Schema{Type: "object", AdditionalProperties: &jsonschema.Schema{Type: "integer"}})
		require(resource, "status", oneOf(stream.Compliant, stream.Drift, stream.NotAuditable, stream.NotApplicable, stream.Unobservable))
		require(resource, "details", &jsonschema.Schema{Type: "array", Items: object(map[string]*jsonschema.Schema{
			"dimension": {Type: "string"}, "observed": {Type: "string"}, "desired": {Type: "string"},
		})})
		document.Properties["unmanaged"] = &jsonschema.Schema{Type: "array", Description: "Only if asked for, and if the host could be surveyed.", Items: object(map[string]*jsonschema.Schema{
			"type": {Type: "string"}, "subject": {Type: "string"}, "status": {Type: "string"},
		})}
		return document
	}
	require(document, "status", oneOf(stream.StatusSuccess, stream.StatusPlanError, stream.StatusIndeterminate))
	require(document, "facts", &jsonschema.Schema{Type: "object", AdditionalProperties: &jsonschema.Schema{Type: "string"}})
	require(document, "handlers_pending", &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "string"}})
	require(resource, "change", oneOf(stream.ChangeNone, stream.ChangeChanged, stream.ChangePossible))
	require(resource, "unknown", &jsonschema.Schema{Type: "boolean", Description: "Only an apply can tell what it will do."})
	require(resource, "diff", &jsonschema.Schema{Types: []string{"object", "null"}})
	return document
}

func offlineSchema() *jsonschema.Schema {
	document := documentSchema(stream.ModePlan)
	require(document, "offline", &jsonschema.Schema{Type: "boolean", Description: "Always true: no host was observed."})
	require(document, "note", &jsonschema.Schema{Type: "string"})
	return document
}

func object(properties map[string]*jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: properties, Required: slices.Sorted(maps.Keys(properties))}
}

func require(object *jsonschema.Schema, name string, property *jsonschema.Schema) {
	object.Properties[name], object.Required = property, append(object.Required, name)
}

func oneOf[T ~string](words ...T) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, word := range words {
		s.Enum = append(s.Enum, string(word))
	}
	return s
}

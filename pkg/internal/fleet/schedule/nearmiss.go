package schedule

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/stream"
)

// requestTypes holds the records that say what runs.
var requestTypes = map[stream.Kind]reflect.Type{
	stream.KindBegin: reflect.TypeFor[stream.Begin](), stream.KindTarget: reflect.TypeFor[stream.Target](),
	stream.KindVars: reflect.TypeFor[stream.Vars](), stream.KindBackup: reflect.TypeFor[stream.Backup](),
	stream.KindResource: reflect.TypeFor[stream.Resource](), stream.KindHandler: reflect.TypeFor[stream.Handler](),
	stream.KindPartial: reflect.TypeFor[stream.Partial](), stream.KindIgnore: reflect.TypeFor[stream.Ignore](),
	stream.KindFiles: reflect.TypeFor[stream.Files](), stream.KindError: reflect.TypeFor[stream.Error](),
	stream.KindCommand: reflect.TypeFor[stream.Command](), stream.KindInventory: reflect.TypeFor[stream.Inventory](),
}

// nearMisses finds the unknown fields and kinds that are probably a step's slips. The zero value is ready.
type nearMisses struct {
	fields map[reflect.Type]map[string]reflect.Type
	// judged holds the unknown names that have been met, so that each gets one warning at most.
	judged map[[2]string]bool
}

// in returns the warnings that a line calls for.
func (m *nearMisses) in(l stream.Line) (warnings []stream.Warning) {
	if m.judged == nil {
		m.fields, m.judged = map[reflect.Type]map[string]reflect.Type{}, map[[2]string]bool{}
	}
	judge := func(what, name string, valid iter.Seq[string]) {
		if m.judged[[2]string{what, name}] {
			return
		}
		m.judged[[2]string{what, name}] = true
		if meant, near := diag.NearMiss(name, slices.Sorted(valid)); near && !strings.EqualFold(name, meant) || near && what == "kind of record" {
			warnings = append(warnings, stream.Warning{Message: fmt.Sprintf("the stream has an unknown %s, %q, which is ignored (did you mean %q?)", what, name, meant)})
		}
	}
	var visit func(t reflect.Type, data []byte)
	visit = func(t reflect.Type, data []byte) {
		for t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if t.Kind() != reflect.Struct && (t.Kind() != reflect.Slice || t.Elem().Kind() != reflect.Struct) {
			return
		}
		for name, part := range document.Members(data) {
			if t.Kind() == reflect.Slice {
				visit(t.Elem(), part)
			} else if known := m.fieldsOf(t)[string(name)]; known != nil {
				visit(known, part)
			} else if string(name) != "record" {
				judge("field of a "+string(l.Kind)+" record", string(name), maps.Keys(m.fieldsOf(t)))
			}
		}
	}
	if t, known := requestTypes[l.Kind]; known {
		visit(t, l.JSON)
		return warnings
	}
	judge("kind of record", string(l.Kind), func(yield func(string) bool) {
		for kind := range requestTypes {
			if !yield(string(kind)) {
				return
			}
		}
	})
	return warnings
}

func (m *nearMisses) fieldsOf(t reflect.Type) map[string]reflect.Type {
	if m.fields[t] == nil {
		m.fields[t] = map[string]reflect.Type{}
		for _, f := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
				m.fields[t][name] = f.Type
			}
		}
	}
	return m.fields[t]
}

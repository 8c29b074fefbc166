package statefile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// function says how the parameters of a module.function become a resource's fields.
type function struct {
	typ string
	// nameField takes the state's name, and state is what the function implies.
	nameField, state string
	parameters       []string
	// adjust does what renaming cannot.
	adjust func(*member) error
}

var functions = map[string]function{
	"service.running": {"service", "name", "running", []string{"enable"}, adjustRunning},
	"service.dead":    {"service", "name", "stopped", []string{"enable"}, adjustDead},
	"service.enabled": {"service", "name", "", nil, adjustEnabled},
	"file.managed":    {"file", "path", "", []string{"content", "contents", "source", "template", "context", "mode", "user", "group", "makedirs"}, adjustManaged},
	"file.directory":  {"directory", "path", "", []string{"mode", "user", "group", "makedirs"}, nil},
	"file.symlink":    {"link", "path", "", []string{"target", "force", "makedirs"}, nil},
	"file.absent":     {"file", "path", "absent", nil, nil},
	"pkg.installed":   {"package", "name", "present", []string{"version", "refresh", "pkgs"}, nil},
	"pkg.removed":     {"package", "name", "absent", []string{"version", "refresh", "pkgs"}, nil},
	"cmd.run":         {"command", "name", "", []string{"command", "cwd", "env", "creates", "timeout"}, adjustCommand},
	"user.present":    {"user", "name", "", []string{"uid", "gid", "groups", "shell", "home", "createhome", "system"}, adjustUser},
	"user.absent":     {"user", "name", "absent", nil, nil},
	"group.present":   {"group", "name", "", []string{"gid", "system"}, nil},
	"group.absent":    {"group", "name", "absent", nil, nil},
}

var functionNames = slices.Sorted(maps.Keys(functions))

// renamed holds the parameters whose field has another name.
var renamed = map[string]string{
	"contents": "content", "template": "engine", "context": "vars", "user": "owner", "makedirs": "parents",
	"timeout": "timeout_seconds", "createhome": "create_home",
}

func moduleOf(function string) string {
	module, _, _ := strings.Cut(function, ".")
	return module
}

func text(s string, at diag.Position) value.Value {
	return value.Value{Kind: value.String, Text: s, At: at}
}

// set gives the resource a field, in place of any of that name.
func (m *member) set(name string, v value.Value) {
	m.take(name)
	if v.At.File == "" {
		v.At = m.At
	}
	m.With.Fields = append(m.With.Fields, value.Field{Name: name, At: v.At, Value: v})
}

// take removes a field from the resource, and returns it or null.
func (m *member) take(name string) value.Value {
	v, _ := m.With.Get(name)
	m.With.Fields = slices.DeleteFunc(m.With.Fields, func(f value.Field) bool { return f.Name == name })
	return v
}

// triState returns a Bool, or null for what is unset.
func triState(name string, v value.Value) (value.Value, error) {
	if v.Kind == value.Null {
		return v, nil
	}
	b, ok := field.ParseBool(v.Text)
	if n, err := strconv.Atoi(v.Text); err == nil {
		b, ok = n == 1, n == 0 || n == 1
	}
	if !ok {
		return value.Value{}, diag.Errorf(v.At, "%s must be a TriState (true, yes, on or 1; false, no, off or 0; or unset), not %s", name, v.Describe())
	}
	return value.Boolean(b), nil
}

func adjustRunning(m *member) error {
	enable, err := triState("enable", m.take("enable"))
	if enable.Kind == value.Bool {
		m.set("enabled", enable)
	}
	return err
}

func adjustDead(m *member) error {
	enable, err := triState("enable", m.take("enable"))
	if enable.Kind == value.Bool && !enable.IsTrue() {
		m.set("enabled", enable)
	}
	return err
}

func adjustEnabled(m *member) error {
	m.set("enabled", value.Boolean(true))
	return nil
}

func adjustManaged(m *member) error {
	source, _ := m.With.Get("source")
	engine, _ := m.With.Get("engine")
	context, _ := m.With.Get("vars")
	switch {
	case strings.Contains(source.Text, "://"):
		return diag.Errorf(source.At, "source must be a file on the controller, not a URL: give its path from the state file's folder")
	case engine.Kind == value.Null && context.Kind != value.Null:
		return diag.Errorf(context.At, "context needs template: jinja")
	case engine.Kind == value.Null:
	case engine.Text != "jinja":
		return diag.Errorf(engine.At, "template must be jinja, not %s", engine.Describe())
	default:
		m.Type = "template"
	}
	return nil
}

func adjustCommand(m *member) error {
	script := m.take("name")
	if command := m.take("command"); command.Kind != value.Null {
		script = command
	}
	if !script.IsScalar() || strings.TrimSpace(script.Text) == "" {
		return diag.Errorf(script.At, "command must be a shell command, not %s", script.Describe())
	}
	m.set("program", value.Text("/bin/sh"))
	m.set("args", value.ListOf(text("-c", m.At), shellText(script)))
	if env, _ := m.With.Get("env"); env.Kind == value.List {
		entries, err := flatten("env", env)
		m.set("env", entries)
		return err
	}
	return nil
}

// shellText lets YAML's True and False name the shell's commands.
func shellText(v value.Value) value.Value {
	if v.Kind == value.Bool {
		v.Text = strings.ToLower(v.Text)
	}
	return text(v.Text, v.At)
}

func adjustUser(m *member) error {
	if gid := m.take("gid"); gid.Kind != value.Null {
		m.set("group", gid)
	}
	return nil
}

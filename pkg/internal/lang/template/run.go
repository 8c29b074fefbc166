package template

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	control "github.com/nikolalohinski/gonja/v2/builtins/control_structures"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// runKey holds the run in gonja's context, under a name that no template can spell.
const runKey = "the run"

// fault is an error that repeats no value.
type fault string

func (f fault) Error() string { return string(f) }

// halt is panicked with, because gonja does not pass every error on.
type halt struct{ cause error }

func stop(format string, args ...any) { panic(halt{fault(fmt.Sprintf(format, args...))}) }

// run is one rendering of a Jinja template.
type run struct {
	sensitive    bool
	at           diag.Position
	steps, depth int
	// lefts holds the left operands whose right one is being computed.
	lefts []*exec.Value
}

func runOf(e *exec.Environment) *run {
	r, _ := e.Context.Get(runKey)
	return r.(*run)
}

func (r *run) execute(t *exec.Template, names map[string]any, out io.Writer) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case halt:
			err = p.cause
		default: // gonja's filters panic on arguments that they do not expect
			err = fmt.Errorf("%v", p)
		}
		if err != nil {
			err = diag.Errorf(r.at, "%s", r.explain(err))
		}
	}()
	env := *environment()
	env.Context = env.Context.Inherit().Update(exec.NewContext(names))
	env.Context.Set(runKey, r)
	return exec.NewRenderer(&env, out, settings("\n"), textLoader(""), t).Execute()
}

var (
	undefinedName = regexp.MustCompile(`evaluate name "(\w+)"|evaluate ([\w.]+): attribute '\w+' not found`)
	wrappers      = regexp.MustCompile(`(?s)^.*(?:[Uu]nable to [^:]*|Kwargs:map\[[^\]]*\]\}|at line \d+: [^:]*): `)
)

func (r *run) explain(err error) string {
	if own, ok := errors.AsType[fault](err); ok {
		return string(own)
	}
	message := err.Error()
	if name := undefinedName.FindStringSubmatch(message); name != nil {
		return "undefined name " + name[1] + name[2] + " (define it, or use the default filter or is defined)"
	}
	if r.sensitive {
		return "cannot render this tag (the cause is withheld, because it may show a sensitive value)"
	}
	return fmt.Sprintf("cannot render this tag: %.300s", strings.TrimSpace(wrappers.ReplaceAllString(message, "")))
}

// body stands in for the nodes of a file or a block, and runs them within the limits.
type body struct {
	*tokens.Token
	file  string
	nodes []nodes.Node
}

func (b *body) Position() *tokens.Token { return b.Token }

func (b *body) Execute(renderer *exec.Renderer, _ *nodes.ControlStructureBlock) error {
	r := runOf(renderer.Environment)
	r.spend(1 + len(b.nodes)/2) // about every other node is plain text
	if r.depth++; r.depth > maxDepth {
		stop("macros and blocks are nested deeper than the limit of %d levels", maxDepth)
	}
	if _, metered := renderer.Output.(*meter); !metered {
		renderer.Output = &meter{out: renderer.Output}
	}
	outer := r.at
	var err error
	for i := 0; i < len(b.nodes) && err == nil; i++ {
		r.at = position(b.file, b.nodes[i].Position())
		err = nodes.Walk(renderer, b.nodes[i])
	}
	if err != nil && !errors.As(err, new(*control.LoopBreakError)) && !errors.As(err, new(*control.LoopContinueError)) {
		panic(halt{err})
	}
	r.at, r.depth = outer, r.depth-1
	return err
}

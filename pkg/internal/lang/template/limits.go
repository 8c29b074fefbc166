package template

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/exec"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
)

// The limits on a Jinja template.
const (
	maxJinjaBytes = 1 << 20
	// maxNesting bounds brackets, blocks and includes within each other.
	maxNesting   = 100
	maxTagTokens = 10_000
	// maxSteps counts the blocks that a template enters, their tags, and the items that it loops over.
	maxSteps = 1_000_000
	// maxDepth counts blocks, macro calls and includes within each other.
	maxDepth  = 500
	maxLength = 500_000
)

func (r *run) spend(steps int) {
	if r.steps += steps; r.steps > maxSteps {
		stop("the template takes more than the limit of %d steps", maxSteps)
	}
}

func checkSize(bytes int) {
	if bytes > expr.MaxOutput {
		stop("the text grows past the limit of %d MiB", expr.MaxOutput>>20)
	}
}

func checkLength(n int) {
	if n > maxLength {
		stop("a list grows past the limit of %d items", maxLength)
	}
}

// handle pays for passing a large value to a filter or an operator.
func (r *run) handle(v *exec.Value) {
	const bytesPerStep, itemsPerStep = 4096, 64
	if v.IsString() {
		checkSize(len(v.String()))
		r.spend(len(v.String()) / bytesPerStep)
	} else if v.IsList() {
		r.spend(v.Len() / itemsPerStep)
	}
}

// checkGrowth stops a filter or a method that multiplies an argument, before it allocates.
func checkGrowth(name string, in *exec.Value, params *exec.VarArgs) {
	largest := 0
	for _, arg := range slices.AppendSeq(slices.Clone(params.Args), maps.Values(params.KwArgs)) {
		switch {
		case arg.IsString():
			largest = max(largest, len(arg.String()))
		case arg.IsList():
			largest = max(largest, arg.Len())
		case arg.IsNumber():
			largest = max(largest, int(min(arg.Float(), 1<<30)))
		}
	}
	switch name {
	case "batch", "slice":
		checkLength(largest)
	case "center", "ljust", "rjust", "zfill", "tojson":
		checkSize(largest)
	case "indent":
		checkSize(largest * (strings.Count(in.String(), "\n") + 1))
	case "join":
		checkSize(largest * in.Len())
	case "replace":
		if len(params.Args) > 1 {
			checkSize(len(params.Args[1].String()) * strings.Count(in.String(), params.Args[0].String()))
		}
	}
}

// meter stops a template whose output grows past the limit.
type meter struct {
	out     io.Writer
	written int
}

func (m *meter) Write(p []byte) (int, error) {
	m.written += len(p)
	checkSize(m.written)
	return m.out.Write(p)
}

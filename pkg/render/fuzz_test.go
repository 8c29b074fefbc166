package render

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/sinter/sinter/pkg/internal/output/terminal"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/usage"
)

func FuzzAnyStreamGetsAReportAndAnExitCode(f *testing.F) {
	for _, name := range []string{"plan", "request", "journal"} {
		seed, err := os.ReadFile("../stream/testdata/v1/" + name + ".ndjson")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, in []byte) {
		for _, options := range []usage.Output{{Format: "text", Verbose: true}, {Format: "json"}, {Format: "markdown"}, {Format: "html"}} {
			var out, errs bytes.Buffer
			code := render(options, bytes.NewReader(in), terminal.Output{Writer: &out}, terminal.Output{Writer: &errs}, nil)
			if !exit.IsCode(code) || options.Format == "json" && out.Len() > 0 && !json.Valid(out.Bytes()) {
				t.Errorf("%s: exit %d with %s", options.Format, code, &out)
			}
			if options.Format == "text" && bytes.ContainsRune(append(out.Bytes(), errs.Bytes()...), '\x1b') {
				t.Error("an escape reached the terminal")
			}
		}
	})
}

package harness

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

var reportSchema = sync.OnceValues(func() (*jsonschema.Resolved, error) {
	dir, err := binaries()
	if err != nil {
		return nil, err
	}
	text, err := exec.Command(filepath.Join(dir, "sinter"), "schema", "report").Output()
	if err != nil {
		return nil, err
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
})

// checkReport validates the output of a command that was asked for a JSON
// report. A command that fails early prints none, which is for its test to judge.
func checkReport(args []string, stdout string) error {
	program := filepath.Base(args[0])
	line := strings.Join(args, " ")
	asked := strings.Contains(line, " --format json") || strings.Contains(line, " --format=json")
	if !asked || stdout == "" || program != "sinter" && program != "sinter-render" || slices.Contains(args, "secrets") || slices.Contains(args, "--help") {
		return nil
	}
	var report any
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		return fmt.Errorf("the report is not one JSON document: %w", err)
	}
	schema, err := reportSchema()
	if err != nil {
		return fmt.Errorf("cannot load the report schema: %w", err)
	}
	if err := schema.Validate(report); err != nil {
		return fmt.Errorf("the report does not match its schema: %w", err)
	}
	return nil
}

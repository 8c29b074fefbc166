// Package mcp owns `sinter mcp`: a Model Context Protocol server on standard
// input and output, whose tools read recipes and hosts and change neither.
//
// The client is not trusted. It reads no file of the controller or of a target,
// and knows a target only by its name.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sinter/sinter/pkg/internal/kind/registry"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/process/version"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

type options struct {
	TargetsFile string `long:"targets-file" value-name:"FILE" complete:"file" unquote:"false" description:"TOML file that names the hosts a client may plan and audit"`
}

func (o *options) command() usage.Command {
	return usage.Command{
		Name:    "sinter mcp",
		Summary: "Serve read-only tools to an MCP client on standard input and output",
		Details: "A client can validate, inspect and plan recipe text. With a targets file it can also plan and audit the hosts named there. No tool changes a host.",
		Example: "sinter mcp --targets-file /etc/sinter/targets.toml",
		Options: []any{o},
	}
}

// Command describes `sinter mcp`.
func Command() usage.Command { return new(options).command() }

// Main serves until standard input ends, and returns the exit code.
func Main(args []string) int {
	var o options
	if _, err := o.command().Parse(args); err != nil {
		return usage.Exit(err)
	}
	var hosts targets
	if o.TargetsFile != "" {
		var err error
		if hosts, err = loadTargets(o.TargetsFile); err != nil {
			return usage.Exit(err)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := newServer(hosts).Run(context.Background(), newWire(ctx, os.Stdin, os.Stdout)); err != nil && ctx.Err() == nil {
		return usage.Exit(fmt.Errorf("cannot serve MCP: %w", err))
	}
	return exit.OK
}

func instructions() string {
	return "Sinter brings Linux hosts to the state that a recipe describes. These tools only read: a person applies a recipe, with the command line. " +
		"A recipe is YAML or TOML with `version: 1` and a list `resources`, each with `id`, `type` (" + strings.Join(registry.Types(), ", ") + ") and `with`. " +
		"Here it cannot use include, components, source or secrets."
}

func newServer(hosts targets) *sdk.Server {
	s := sdk.NewServer(&sdk.Implementation{Name: "sinter", Version: version.Number}, &sdk.ServerOptions{
		Instructions: instructions(),
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	add(s, getVersion, sdk.Tool{Name: "sinter_get_version", Title: "Get the version",
		Description: "Gives the name and version of this server."})
	add(s, classifyPlatform, sdk.Tool{Name: "sinter_classify_platform", Title: "Classify a platform",
		Description: "Derives the OS family, the package manager and the other facts from the text of an os-release file."})
	add(s, validateManifest, sdk.Tool{Name: "sinter_validate_manifest", Title: "Validate a recipe",
		Description: "Validates recipe text, and lists each problem with its line and column."})
	add(s, inspectManifest, sdk.Tool{Name: "sinter_inspect_manifest", Title: "Inspect a recipe",
		Description: "Lists the resources of recipe text in execution order, with their dependencies, the handlers and the names of the vars. It gives no values."})
	add(s, planOffline, sdk.Tool{Name: "sinter_plan", Title: "Plan offline", OutputSchema: offlineSchema(),
		Description: "Plans recipe text for a preset platform or for given facts, on an imagined host that is empty. No host is contacted, so it says nothing of a real one."})
	add(s, hosts.list, sdk.Tool{Name: "sinter_list_targets", Title: "List the targets",
		Description: "Gives the names that sinter_plan_host and sinter_audit_host accept."})
	add(s, hosts.plan, sdk.Tool{Name: "sinter_plan_host", Title: "Plan on a host", OutputSchema: documentSchema(stream.ModePlan), Annotations: reachesHosts(),
		Description: "Observes a named target over SSH, and reports what applying recipe text would change. File content is redacted."})
	add(s, hosts.audit, sdk.Tool{Name: "sinter_audit_host", Title: "Audit a host", OutputSchema: documentSchema(stream.ModeAudit), Annotations: reachesHosts(),
		Description: "Observes a named target over SSH, and reports where it has drifted from recipe text, and on request what it has that the recipe lacks. File content is redacted."})
	return s
}

func reachesHosts() *sdk.ToolAnnotations { return &sdk.ToolAnnotations{OpenWorldHint: new(true)} }

// add registers a read-only tool. Its schemas follow from In and Out, unless it brings its own.
func add[In, Out any](s *sdk.Server, run func(context.Context, In) (Out, error), tool sdk.Tool) {
	if tool.Annotations == nil {
		tool.Annotations = &sdk.ToolAnnotations{OpenWorldHint: new(false)}
	}
	tool.Annotations.ReadOnlyHint, tool.Annotations.IdempotentHint, tool.Annotations.DestructiveHint = true, true, new(false)
	sdk.AddTool(s, &tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (_ *sdk.CallToolResult, out Out, err error) {
		defer func() {
			// What it panicked with may name a host.
			if recover() != nil {
				err = errors.New("the tool failed because of a bug in Sinter (try the same recipe on the command line)")
			}
		}()
		out, err = run(ctx, in)
		return nil, out, err
	})
}

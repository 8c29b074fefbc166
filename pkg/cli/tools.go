package cli

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/schema"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/usage"
)

func schemaVerb() verb {
	return newVerb(usage.Command{
		Name: "sinter schema", Operands: "NAME", Min: 1, Max: 1, Words: schema.Names(),
		Summary: "Print the JSON Schema of a file format",
		Details: "NAME is recipe, inventory, bundle, report or stream. Given the first three, an editor completes and checks your files.",
		Example: "sinter schema recipe >recipe.schema.json",
	}, func(operands []string) (int, error) {
		text, err := schema.JSON(operands[0])
		if err == nil {
			_, err = os.Stdout.Write(text)
		}
		return exit.OK, err
	})
}

//go:embed starter
var starter embed.FS

func initVerb() verb {
	return newVerb(usage.Command{
		Name: "sinter init", Operands: "DIR", Min: 1, Max: 1,
		Summary: "Write a small recipe and an inventory to start from",
		Details: "It creates DIR if need be, and overwrites nothing.",
		Example: "sinter init demo",
	}, func(operands []string) (int, error) { return exit.OK, writeStarter(operands[0]) })
}

func writeStarter(dir string) error {
	if dir == "" {
		return errors.New("DIR is empty: name a folder")
	}
	files, err := fs.Sub(starter, "starter")
	if err != nil {
		return err
	}
	names, err := fs.Glob(files, "*")
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("cannot write the starter: %s exists (choose another folder)", filepath.Join(dir, name))
		}
	}
	if err := os.CopyFS(dir, files); err != nil {
		return fmt.Errorf("cannot write the starter: %w", err)
	}
	for _, name := range names {
		fmt.Println("wrote", text.Escape(filepath.Join(dir, name)))
	}
	fmt.Print(`
Put your own host into hosts.yaml. Then, in that folder:
  sinter validate site.yaml
  sinter plan site.yaml --inventory hosts.yaml --sudo
  sinter apply site.yaml --inventory hosts.yaml --sudo
`)
	return nil
}

// The last two verbs are for packagers, so help does not list them.

func manualVerb() verb {
	return newVerb(usage.Command{
		Name: "sinter manual", Operands: "DIR", Min: 1, Max: 1,
		Summary: "Write the manual pages into a folder",
		Example: "sinter manual /usr/local/share/man/man1",
	}, func(operands []string) (int, error) {
		if err := os.MkdirAll(operands[0], 0o755); err != nil {
			return 0, err
		}
		for _, command := range programs() {
			forms := []usage.Command{}
			if command.Commands != nil {
				forms = append(forms, adHocVerb().Command)
			}
			if err := os.WriteFile(filepath.Join(operands[0], command.Name+".1"), []byte(command.Manual(forms...)), 0o644); err != nil {
				return 0, err
			}
		}
		return exit.OK, nil
	})
}

func completionVerb() verb {
	return newVerb(usage.Command{
		Name: "sinter completion", Operands: "bash|zsh|fish", Min: 1, Max: 1,
		Summary: "Print the completion script of a shell",
		Example: "sinter completion bash >/usr/share/bash-completion/completions/sinter",
	}, func(operands []string) (int, error) {
		script, err := usage.Completion(operands[0], programs())
		if err == nil {
			_, err = os.Stdout.WriteString(script)
		}
		return exit.OK, err
	})
}

func programs() []usage.Command {
	return []usage.Command{
		umbrella(verbs()),
		usage.ResolveCommand(new(usage.Target), new(usage.Resolve)),
		usage.ObserveCommand(new(usage.Observe), new(usage.Hosts)),
		usage.ApplyCommand(new(usage.Apply), new(usage.Hosts), new(usage.Changes)),
		usage.RenderCommand(new(usage.Output), new(usage.Render)),
	}
}

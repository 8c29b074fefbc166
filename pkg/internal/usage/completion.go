package usage

import (
	"embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

//go:embed completion.*.tmpl
var scripts embed.FS

// offer is what a shell may complete after the words of one command.
type offer struct {
	// Name is those words, and Program the first of them.
	Name, Program string
	// Words are its commands or its fixed operands. Files says that its operands are files.
	Words   []string
	Files   bool
	Options []optionOffer
}

type optionOffer struct {
	Long, Description string
	Choices           []string
	TakesValue, Files bool
}

// Completion returns a script that completes the given programs in a shell.
func Completion(shell string, programs []Command) (string, error) {
	name := "completion." + shell + ".tmpl"
	source, err := scripts.ReadFile(name)
	if err != nil {
		return "", fmt.Errorf("unknown shell %q%s", shell, diag.Hint(shell, []string{"bash", "zsh", "fish"}))
	}
	var data struct {
		Programs, Commands []string
		Offers             []offer
	}
	for _, program := range programs {
		data.Programs = append(data.Programs, program.Name)
		data.Offers = append(data.Offers, program.offer())
		for _, c := range program.tree()[1:] {
			data.Commands, data.Offers = append(data.Commands, c.Name), append(data.Offers, c.offer())
		}
	}
	var script strings.Builder
	err = template.Must(template.New(name).Funcs(template.FuncMap{
		"words": func(words []string) string { return strings.Join(words, " ") },
		// This quoting means the same in all three shells, for text without a backslash.
		"quote": func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" },
	}).Parse(string(source))).Execute(&script, data)
	return script.String(), err
}

func (c Command) offer() offer {
	o := offer{Name: c.Name, Program: c.program(), Words: c.Words, Files: c.Max != 0 && c.Words == nil}
	for _, sub := range c.Commands {
		o.Words = append(o.Words, sub.word())
	}
	for _, opt := range c.visible() {
		if opt.OptionalArgument {
			// Its value must be attached, so the next word is not it.
			o.Options = append(o.Options, optionOffer{Long: opt.LongName, Description: opt.Description})
			continue
		}
		o.Options = append(o.Options, optionOffer{
			Long: opt.LongName, Description: opt.Description, Choices: opt.Choices,
			TakesValue: opt.takesValue(), Files: opt.tag("complete") == "file",
		})
	}
	return o
}

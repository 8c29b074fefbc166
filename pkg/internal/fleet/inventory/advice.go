package inventory

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

var (
	// ansibleText matches a script, a vaulted file, or a line of an INI inventory: a section, or a host with a setting.
	ansibleText = lazy.Regexp(`\A(#!|\$ANSIBLE_VAULT;)|(?m)^[ \t]*(\[[\w.-]+(:vars|:children)?\][ \t\r]*([#;].*)?$|[^\s#]+[ \t].*\bansible_\w+=)`)
	ownYAML     = lazy.Regexp(`(?m)^hosts:`)
	ownTOML     = lazy.Regexp(`(?m)^[ \t]*(\[(hosts|groups|defaults)\b|hosts[ \t]*[=.])`)
	plainWord   = lazy.Regexp(`^[\w./@%+=:,-]+$`)
)

// isRawAnsible reports whether a path that is no valid inventory of ours is one that ansible-inventory reads.
// Doc is its content, if that could be parsed.
func isRawAnsible(path string, doc value.Value) bool {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return true
	}
	switch {
	case doc.Has("hosts"), isAnsibleJSON(doc):
		return false
	case doc.Has("plugin"), slices.ContainsFunc(doc.Fields, isAnsibleGroup):
		return true
	}
	data, err := document.Read(path)
	if err != nil {
		return false
	}
	data, _ = io.ReadAll(text.Decode(bytes.NewReader(data)))
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ini":
		return true
	case ".toml":
		return !ownTOML().Match(data) && ansibleText().Match(data)
	}
	// YAML reads bare host names, one a line, as one text.
	return doc.Kind == value.String || !ownYAML().Match(data) && ansibleText().Match(data)
}

// isAnsibleGroup reports whether a top-level entry is a group of a YAML inventory.
func isAnsibleGroup(entry value.Field) bool {
	return entry.Name != "groups" && (entry.Value.Has("hosts") || entry.Value.Has("children"))
}

// ansibleAdvice gives the option that reads path, ready to copy.
func ansibleAdvice(path string) error {
	what := "looks like an Ansible inventory. To use it"
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		what = "is a directory: name a file. If it is an Ansible inventory"
	}
	return fmt.Errorf("%s %s, let Ansible read it: --inventory-from %s", path, what, shellWord("ansible-inventory -i "+shellWord(path)+" --list"))
}

func shellWord(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

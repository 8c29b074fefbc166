package mcp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/stream"
)

type targetsFile struct {
	Targets map[string]targetSettings `field:"targets,required"`
}

type targetSettings struct {
	Host          string   `field:"host,required"`
	Port          int      `field:"port" range:"1,65535"`
	User          string   `field:"user"`
	KnownHosts    string   `field:"known_hosts"`
	IdentityFiles []string `field:"identity_files"`
	Sudo          bool     `field:"sudo"`
}

// target is a host that a client may name. Only an imagined one has no ssh.
type target struct {
	name string
	ssh  *stream.SSH
	sudo bool
}

// targets are in the order of their file.
type targets []target

// loadTargets reads the file as TOML whatever its ending, and gives its first problem.
func loadTargets(path string) (targets, error) {
	data, err := document.Read(path)
	if err != nil {
		return nil, err
	}
	all, err := parseTargets(data, filepath.Dir(path))
	if problems := diag.Problems(err); len(problems) > 0 {
		problems[0].At.File = path
		return nil, fmt.Errorf("cannot use the targets file: %w", &problems[0])
	}
	return all, nil
}

func parseTargets(data []byte, dir string) (targets, error) {
	doc, err := document.Parse("targets.toml", data)
	if err != nil {
		return nil, err
	}
	listed, _ := doc.Get("targets")
	var file targetsFile
	if len(doc.Fields) > 0 {
		if err := field.Decode("the file", doc, &file); err != nil {
			return nil, err
		}
	}
	if len(file.Targets) == 0 {
		return nil, errors.New("it names no target (add a [targets.NAME] table with a host)")
	}
	var all targets
	for _, f := range listed.Fields {
		s := file.Targets[f.Name]
		if f.Name == "" || s.Host == "" {
			return nil, diag.Errorf(f.At, "a target needs a name and a host that are not empty")
		}
		request := sshconfig.Request{Host: s.Host, Port: s.Port, User: s.User, KnownHosts: beside(dir, s.KnownHosts)}
		for _, key := range s.IdentityFiles {
			request.IdentityFiles = append(request.IdentityFiles, beside(dir, key))
		}
		ssh, err := sshconfig.Defaults(request)
		if err != nil {
			return nil, diag.Errorf(f.At, "target %s: %v", f.Name, err)
		}
		all = append(all, target{f.Name, ssh, s.Sudo})
	}
	return all, nil
}

// beside anchors a relative path at the file's folder, since a client starts the server wherever it likes.
func beside(dir, path string) string {
	if path == "" || filepath.IsAbs(path) || strings.HasPrefix(path, "~") {
		return path
	}
	return filepath.Join(dir, path)
}

// find does not repeat a name that it lacks, which may well be an address.
func (all targets) find(name string) (target, error) {
	if len(all) == 0 {
		return target{}, errors.New("there are no targets (start the server with --targets-file)")
	}
	i := slices.IndexFunc(all, func(t target) bool { return t.name == name })
	if i < 0 {
		return target{}, errors.New("there is no target of that name (sinter_list_targets gives the names)")
	}
	return all[i], nil
}

type targetNames struct {
	Targets []string `json:"targets"`
}

func (all targets) list(context.Context, struct{}) (targetNames, error) {
	names := make([]string, len(all))
	for i, t := range all {
		names[i] = t.name
	}
	return targetNames{names}, nil
}

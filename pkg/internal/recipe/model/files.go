package model

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/secret"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// opening is a controller file, and the use to which it is put.
type opening struct {
	path   string
	secret bool
}

// open checks a controller file, once however many resources use it.
func (c *compiler) open(o opening, check func(path string) error) error {
	err, done := c.opened[o]
	if !done {
		err = check(o.path)
		c.opened[o] = err
	}
	return err
}

// sourcePath returns the absolute path of a file, or for a tree also a folder, that is fit to be a source.
func (c *compiler) sourcePath(folder, name string, v value.Value, isTree bool) (string, error) {
	path := v.Text
	switch {
	case !v.IsScalar() || path == "":
		return "", diag.Errorf(v.At, "%s must be the path of a file, not %s", name, v.Describe())
	case folder == "" && !filepath.IsAbs(path):
		return "", diag.Errorf(v.At, "%s must be an absolute path in a stream", name)
	}
	path = Locate(folder, path)
	if info, err := os.Stat(path); isTree && err == nil && info.IsDir() {
		return path, nil
	}
	if err := c.open(opening{path: path}, checkSource); err != nil {
		return "", diag.Errorf(v.At, "cannot read the %s %s: %v", name, path, err)
	}
	return path, nil
}

// Locate returns the file that a path names from a folder. If that
// folder is reached through a link, .. leaves the real one, as it does for the kernel.
func Locate(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if slices.Contains(strings.Split(path, "/"), "..") {
		if real, err := filepath.EvalSymlinks(folder); err == nil {
			folder = real
		}
	}
	return filepath.Join(folder, path)
}

func checkSource(path string) error {
	// Opening a pipe would wait for a writer, so look first.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("there is no such file (a relative path starts at the file that names it)")
	case err != nil:
		return secret.Cause(err)
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	}
	f, err := os.Open(path)
	if err != nil {
		return secret.Cause(err)
	}
	return f.Close()
}

// takesSecret reports whether a field may be written {secret: PATH}.
func takesSecret(m field.Member) bool {
	_, ok := m.Shape.Member("secret")
	return ok
}

// secretPath returns the absolute path of an age file, from the text that names it.
func (c *compiler) secretPath(folder string, v value.Value) (string, error) {
	switch {
	case c.confined:
		return "", diag.Errorf(v.At, "recipe text cannot use a secret: run a recipe file from the command line")
	case !v.IsScalar() || v.Text == "":
		return "", diag.Errorf(v.At, "secret must be the path of an age file, not %s", v.Describe())
	case folder == "":
		path, err := expr.Interpolate(v, expr.Scope{})
		if err != nil || !filepath.IsAbs(path.Text) {
			return "", diag.Errorf(v.At, "secret must be an absolute path in a stream, with no interpolation")
		}
		return path.Text, nil
	case strings.Contains(v.Text, "{{"):
		return "", diag.Errorf(v.At, "a secret's path is not interpolated: write it out")
	case filepath.IsAbs(v.Text):
		return "", diag.Errorf(v.At, "a secret's path must be relative: it starts at this file's folder")
	}
	return locateSecret(c.top, folder, v)
}

// useSecret records who refers to an age file, and checks that it is one.
func (c *compiler) useSecret(path, user string, at diag.Position) error {
	c.secretUses = append(c.secretUses, SecretUse{Path: path, User: user})
	if c.secretsUnopened {
		return nil
	}
	if !filepath.IsAbs(path) {
		return fmt.Errorf("the secret of %s must be an absolute path in a stream", user)
	}
	return diag.Place(at, c.open(opening{path: path, secret: true}, secret.Check))
}

// checkSecret checks the {secret: PATH} in the field at index i, and makes the path absolute.
func (c *compiler) checkSecret(d *draft, i int) error {
	v := d.with.Fields[i].Value
	name, _ := v.Get("secret")
	path, err := c.secretPath(d.folder, name)
	if err != nil {
		return err
	}
	v.Fields = slices.Clone(v.Fields)
	v.Fields[slices.Index(v.Names(), "secret")].Value = value.Text(path)
	d.set(i, expr.Literal(v))
	return c.useSecret(path, d.Label(), name.At)
}

// needSecrets notes the age files behind a name that n uses.
func (c *compiler) needSecrets(n *Node, r expr.Reference) {
	for _, v := range n.scope.named(r) {
		for _, path := range v.secrets {
			if !slices.Contains(n.Secrets, path) {
				n.Secrets = append(n.Secrets, path)
				c.secretUses = append(c.secretUses, SecretUse{Path: path, User: n.Label()})
			}
		}
	}
}

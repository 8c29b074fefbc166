package capture

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"filippo.io/age"

	"github.com/sinter/sinter/pkg/internal/secret"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

const recipeName, filesDir, secretsDir = "recipe.yaml", "files", "secrets"

// Folder is where a capture goes. Nothing is written to it until all has been read.
type Folder struct {
	dir            string
	isNew          bool
	recipients     []age.Recipient
	recipientsFile string
	pending        []pendingFile
	// taken holds the names in use and their directories, in lower case for a disk that ignores case.
	taken map[string]string
}

type pendingFile struct {
	name    string
	content []byte
	mode    fs.FileMode
	secret  bool
}

// OpenFolder makes a folder, or checks that it is empty but for its recipients and its repository. It must be closed.
func OpenFolder(dir string) (*Folder, error) {
	f := &Folder{dir: dir, taken: map[string]string{}}
	entries, err := os.ReadDir(dir)
	if f.isNew = errors.Is(err, fs.ErrNotExist); f.isNew {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot capture into %s: %w", dir, secret.Cause(err))
	}
	for _, e := range entries {
		if e.Name() != "recipients.txt" && e.Name() != ".git" {
			return nil, fmt.Errorf("cannot capture into %s: it is not empty (name a new folder)", dir)
		}
	}
	if f.recipientsFile, f.recipients, err = secret.FindRecipients(dir); err != nil && !errors.Is(err, secret.ErrNoRecipients) {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close removes a folder that was made for a capture which then failed.
func (f *Folder) Close() {
	if f.isNew {
		os.Remove(f.dir) // fails unless it is empty
	}
}

func (f *Folder) canEncrypt() bool { return f.recipients != nil }

var unfitInName = lazy.Regexp(`[^\w./@+-]`)

const longestName = 200

// keepsItsName reports whether [Folder.place] leaves a path in lower case as it is.
func keepsItsName(file string) bool {
	return !unfitInName().MatchString(file) && !strings.Contains(file, "/.git") && len(path.Base(file)) <= longestName
}

// place returns a free name for a path of the host, in characters that every disk and every field takes as they are.
func (f *Folder) place(top, file, ending string) string {
	name, original := top, ""
	elements := strings.Split(strings.Trim(file, "/"), "/")
	for i, element := range elements {
		original += "/" + element
		element = unfitInName().ReplaceAllString(element, "_")
		element = element[:min(len(element), longestName)]
		// Git would obey a captured .gitignore.
		if strings.HasPrefix(strings.ToLower(element), ".git") {
			element = "dot" + element
		}
		suffix := ""
		if i == len(elements)-1 {
			suffix = ending
		}
		free := path.Join(name, element+suffix)
		for n := 2; f.taken[strings.ToLower(free)] != "" && f.taken[strings.ToLower(free)] != original; n++ {
			free = path.Join(name, element+"-"+strconv.Itoa(n)+suffix)
		}
		name, f.taken[strings.ToLower(free)] = free, original
	}
	return name
}

// add keeps the content of a host's file, and returns its name in the folder.
func (f *Folder) add(file string, content []byte, mode fs.FileMode) string {
	name := f.place(filesDir, file, "")
	f.pending = append(f.pending, pendingFile{name: name, content: content, mode: mode})
	return name
}

// addSecret is as add, for content that is to be encrypted.
func (f *Folder) addSecret(file string, content []byte) string {
	name := f.place(secretsDir, file, ".age")
	f.pending = append(f.pending, pendingFile{name: name, content: content, mode: 0o600, secret: true})
	return name
}

// write stores all, and the recipe last. If it fails, it leaves none of it.
func (f *Folder) write(recipe string) error {
	for _, file := range append(f.pending, pendingFile{name: recipeName, content: []byte(recipe), mode: 0o644}) {
		if err := f.store(file); err != nil {
			for _, name := range []string{filesDir, secretsDir, recipeName} {
				os.RemoveAll(filepath.Join(f.dir, name))
			}
			return err
		}
	}
	return nil
}

func (f *Folder) store(file pendingFile) error {
	if file.secret {
		sealed, err := age.EncryptReader(bytes.NewReader(file.content), f.recipients...)
		if err == nil {
			file.content, err = io.ReadAll(sealed)
		}
		if err != nil {
			return fmt.Errorf("cannot encrypt to %s: %w", f.recipientsFile, err)
		}
	}
	name := filepath.Join(f.dir, filepath.FromSlash(file.name))
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, file.content, file.mode)
}

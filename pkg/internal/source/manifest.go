package source

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// MaxEntries is the most files, directories and links that a tree may have.
const MaxEntries = 500_000

// Linux's own bounds.
const maxName, maxPath = 255, 4095

// limits bound what one source may hold. Tests lower them.
var limits = struct {
	entries          int
	bytes, nameBytes int64
}{MaxEntries, 8 << 30, 128 << 20}

func errTooLarge() error {
	return fmt.Errorf("it holds more than %d MiB, which is the limit for one source (split it)", limits.bytes>>20)
}

// manifest collects a source's entries, and refuses those that are not fit for a tree.
type manifest struct {
	Selection
	entries []Entry
	index   map[string]int
	// What is left out counts too, since it takes as long to pass over.
	count            int
	bytes, nameBytes int64
	// tooShort says that an entry was left out because nothing remained of its name.
	tooShort bool
}

func newManifest(pick Selection) *manifest {
	return &manifest{Selection: pick, index: map[string]int{}}
}

// charge counts one entry against the limits.
func (m *manifest) charge(e Entry) error {
	m.count, m.nameBytes = m.count+1, m.nameBytes+int64(len(e.Name)+len(e.Target))
	switch {
	case m.count > limits.entries:
		return fmt.Errorf("it has more than %d entries, which is the limit for one source (split it)", limits.entries)
	case m.nameBytes > limits.nameBytes:
		return fmt.Errorf("its names take more than %d MiB, which is the limit for one source (split it)", limits.nameBytes>>20)
	case e.Size < 0 || e.Size > limits.bytes-m.bytes:
		return errTooLarge()
	}
	m.bytes += e.Size
	return nil
}

// rename returns the name in the tree of an entry of the source, or "" if it is too short to have one.
func (m *manifest) rename(name string) (string, error) {
	elements := strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
	switch {
	case strings.HasPrefix(name, "/"), slices.Contains(elements, ".."):
		return "", fmt.Errorf("its entry %.200q would land outside the tree (pack it with relative names and no ..)", name)
	case strings.Contains(name, "\x00"), len(name) > maxPath, slices.ContainsFunc(elements, func(e string) bool { return len(e) > maxName }):
		return "", fmt.Errorf("its entry %.200q has a name that Linux does not allow", name)
	}
	// As for tar, a leading . counts as an element.
	if name = path.Join(elements[min(m.Strip, len(elements)):]...); name == "." {
		name = ""
	}
	m.tooShort = m.tooShort || m.Strip > 0 && name == ""
	return name, nil
}

// add takes an entry under its name in the tree. As with tar, a later one of the same name replaces it.
func (m *manifest) add(e Entry) error {
	switch {
	case e.Type == 0:
		return fmt.Errorf("its entry %q is a device, a pipe or a socket, which a tree cannot hold (exclude it)", e.Name)
	case e.Type == Link && (e.Target == "" || len(e.Target) > maxPath || strings.Contains(e.Target, "\x00")):
		return fmt.Errorf("its link %q has a target that Linux does not allow", e.Name)
	}
	if i, repeated := m.index[e.Name]; repeated {
		if (e.Type == Directory) != (m.entries[i].Type == Directory) {
			return fmt.Errorf("it has %q both as a directory and as something else (pack it again)", e.Name)
		}
		m.entries[i] = e
		return nil
	}
	if dir := path.Dir(e.Name); dir != "." {
		if i, known := m.index[dir]; !known {
			implied := Entry{Name: dir, Type: Directory}
			if err := m.charge(implied); err != nil {
				return err
			}
			if err := m.add(implied); err != nil {
				return err
			}
		} else if m.entries[i].Type != Directory {
			return fmt.Errorf("its entry %q lies below %q, which is not a directory, so it could land outside the tree (pack it again)", e.Name, dir)
		}
	}
	m.index[e.Name] = len(m.entries)
	m.entries = append(m.entries, e)
	return nil
}

// finish returns the entries in order.
func (m *manifest) finish() ([]Entry, error) {
	if len(m.entries) == 0 && m.tooShort {
		return nil, fmt.Errorf("strip_components: %d leaves nothing of it (lower that)", m.Strip)
	}
	slices.SortFunc(m.entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return m.entries, nil
}

package host

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// One look stays well inside the kernel's bound on a command's arguments.
const (
	maxLookPaths = 2000
	maxLookBytes = 96 << 10
)

var errGarbled = errors.New("cannot observe the target: its reply makes no sense (it needs GNU coreutils)")

// askFiles sends the questions about paths that g holds.
func (o *Observer) askFiles(g *gaps) []answer {
	var answers []answer
	// Sorted, each directory is recorded before what is in it.
	for paths := slices.Sorted(maps.Keys(g.entries)); len(paths) > 0; {
		n := 0
		for size := 0; n < min(len(paths), maxLookPaths) && size < maxLookBytes; n++ {
			size += len(paths[n])
		}
		answers = append(answers, o.look(paths[:n], g.entries))
		paths = paths[n:]
	}
	for dir := range g.listings {
		answers = append(answers, o.send(shell.Request{Function: "list", Args: []string{dir}}, func(r shell.Reply) error {
			o.state.seen.listings[dir] = parseListing(r)
			return nil
		}))
	}
	for _, e := range g.contents {
		reading := o.Read(*e)
		answers = append(answers, func() (err error) {
			if e.content, err = reading(); errors.Is(err, shell.ErrLost) {
				return err
			} else if err != nil {
				e.digestError = err.Error()
			}
			return nil
		})
	}
	return answers
}

func (o *Observer) look(paths []string, digest map[string]bool) answer {
	var digested, others []string
	for _, p := range paths {
		if digest[p] {
			digested = append(digested, p)
		} else {
			others = append(others, p)
		}
	}
	asked := slices.Concat(digested, others)
	request := shell.Request{Function: "look", Args: append([]string{strconv.Itoa(len(digested))}, asked...), Limit: 16 << 20}
	return o.send(request, func(r shell.Reply) error {
		entries, err := parseLook(r, asked, len(digested))
		if err != nil {
			return err
		}
		seen := o.state.seen.entries
		for _, p := range paths {
			// What was guessed to lie below a link is some other path's entry.
			if dir := seen[path.Dir(p)]; p == "/" || dir != nil && dir.Type == Directory {
				seen[p] = entries[p]
			}
		}
		return nil
	})
}

// parseLook returns an entry for each path asked about, of which the first so many were to be digested.
func parseLook(r shell.Reply, asked []string, digested int) (map[string]*Entry, error) {
	entries := make(map[string]*Entry, len(asked))
	for _, item := range items(r, "entries") {
		e, ok := parseEntry(item)
		if !ok {
			return nil, errGarbled
		}
		entries[e.Path] = &e
	}
	// Stat complains once for each path that it leaves out, in order.
	complaints := causes(r, "entries-errors")
	for _, p := range asked {
		if entries[p] != nil {
			continue
		}
		if len(complaints) == 0 {
			return nil, errGarbled
		}
		entries[p] = &Entry{Path: p, Type: Absent}
		if cause := complaints[0]; cause != "No such file or directory" {
			entries[p].unreadable = cause
		}
		complaints = complaints[1:]
	}
	if len(complaints) > 0 {
		return nil, errGarbled
	}
	addTargets(r, entries)
	return entries, addDigests(r, entries, asked[:digested])
}

const unsteady = "it changed while it was being read (run again)"

func addTargets(r shell.Reply, entries map[string]*Entry) {
	links := slices.DeleteFunc(slices.Clone(r.Parts), func(p shell.Part) bool { return p.Label != "link" })
	if targets := items(r, "targets"); len(targets) == len(links) {
		for i, link := range links {
			if e := entries[string(link.Data)]; e != nil && e.Type == Link {
				e.Target = targets[i]
			}
		}
	}
	for _, e := range entries {
		if e.Type == Link && e.Target == "" {
			e.unreadable = unsteady
		}
	}
}

func addDigests(r shell.Reply, entries map[string]*Entry, wanted []string) error {
	for _, item := range items(r, "digests") {
		digest, name, _ := strings.Cut(item, "  ")
		if _, err := hex.DecodeString(digest); err != nil || len(digest) != 2*sha256.Size || entries[name] == nil {
			return errGarbled
		}
		if entries[name].Type == File {
			entries[name].Digest = digest
		}
	}
	complaints := causes(r, "digests-errors")
	for _, p := range wanted {
		if e := entries[p]; e.Type == File && e.Digest == "" {
			e.digestError = unsteady
			if len(complaints) > 0 {
				e.digestError, complaints = complaints[0], complaints[1:]
			}
		}
	}
	return nil
}

func parseListing(r shell.Reply) listing {
	if _, listed := r.Part("names"); !listed {
		return listing{unreadable: "it cannot be listed: " + r.Text("")}
	}
	return listing{names: slices.DeleteFunc(items(r, "names"), func(name string) bool {
		return name == "" || name == "." || name == ".." || strings.Contains(name, "/")
	})}
}

// items splits a section whose items each end in a NUL.
func items(r shell.Reply, label string) []string {
	data, _ := r.Part(label)
	all := strings.Split(string(data), "\x00")
	return all[:len(all)-1]
}

// causes returns what follows the last colon on each line of a tool's complaints.
func causes(r shell.Reply, label string) []string {
	var all []string
	for line := range strings.Lines(r.Text(label)) {
		cause := strings.TrimSpace(line[strings.LastIndexByte(line, ':')+1:])
		if cause == "" {
			cause = "no cause was given"
		}
		all = append(all, cause)
	}
	return all
}

// Read starts to fetch the bytes of a file whose digest is known, and returns
// the function that waits for them. They are the very bytes that were digested.
func (o *Observer) Read(e Entry) func() ([]byte, error) {
	switch {
	case e.content != nil || e.Size == 0:
		return func() ([]byte, error) { return append([]byte{}, e.content...), nil }
	case e.Stamp == "" || e.Size > maxContent:
		return func() ([]byte, error) { return nil, errors.New("its content is not at hand") }
	}
	call := o.session.Send(shell.Request{
		Function: "show", Args: []string{e.Dir(), e.Name(), strconv.FormatInt(e.Size, 10)}, Limit: int(e.Size) + 64<<10,
	})
	return func() ([]byte, error) {
		reply, err := call.Wait()
		if err != nil {
			return nil, err
		}
		content, _ := reply.Part("content")
		if sum := sha256.Sum256(content); hex.EncodeToString(sum[:]) != e.Digest {
			return nil, errors.New(unsteady)
		}
		return content, nil
	}
}

var mountEscapes = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

func (o *Observer) askMounts() answer {
	return o.send(shell.Request{Function: "mounts", Limit: 32 << 20}, func(r shell.Reply) error {
		if r.Status != 0 {
			return errors.New("cannot list the target's mounts: " + r.Text(""))
		}
		o.state.seen.mounts = []string{}
		for line := range strings.Lines(r.Text("")) {
			if words := strings.Split(line, " "); len(words) > 4 {
				o.state.seen.mounts = append(o.state.seen.mounts, mountEscapes.Replace(words[4]))
			}
		}
		return nil
	})
}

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
	"time"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// One look stays well inside the kernel's bound on a command's arguments.
const (
	maxLookPaths = 2000
	maxLookBytes = 96 << 10
)

var errGarbled = errors.New("cannot observe the target: its reply makes no sense (it needs GNU coreutils or uutils)")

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
	for p := range g.peeks {
		answers = append(answers, o.peek(p))
	}
	for p, size := range g.large {
		answers = append(answers, o.digestLarge(p, size))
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
	request := shell.Request{
		Function: "look", Args: append([]string{strconv.Itoa(len(digested)), strconv.Itoa(maxContent)}, asked...),
		Limit: 16 << 20, Patience: time.Duration(len(digested)) * time.Second,
	}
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

// peek asks for the start of a file along with its entry. If that has the file's digest, a round trip is saved.
func (o *Observer) peek(p string) answer {
	const size = 64 << 10
	request := shell.Request{Function: "peek", Args: []string{path.Dir(p), path.Base(p), strconv.Itoa(size)}, Limit: 2 * size}
	return o.send(request, func(r shell.Reply) error {
		content, _ := r.Part("content")
		if e, sum := o.state.seen.entries[p], sha256.Sum256(content); e != nil && e.Digest == hex.EncodeToString(sum[:]) {
			e.content = append([]byte{}, content...)
		}
		return nil
	})
}

// digestLarge asks for the digest of a file that a look passes over, if it has the size.
func (o *Observer) digestLarge(p string, size int64) answer {
	request := shell.Request{Function: "digest_large", Args: []string{p, strconv.FormatInt(size, 10)}, Patience: shell.TimeFor(size)}
	return o.send(request, func(r shell.Reply) error {
		e := o.state.seen.entries[p]
		if e == nil || e.Type != File || e.Size != size {
			return nil
		}
		if e.Digest = parseDigest(r.Text("digest")); r.Status != 0 {
			e.digestError = shell.Cause(r.Text(""))
		} else if e.Digest == "" {
			e.digestError = unsteady
		}
		return nil
	})
}

func parseListing(r shell.Reply) listing {
	names, listed := r.Part("names")
	if !listed {
		return listing{unreadable: "it cannot be listed: " + r.Text("")}
	}
	return listing{names: slices.DeleteFunc(items(names, "\x00"), func(name string) bool {
		return name == "" || name == "." || name == ".." || strings.Contains(name, "/")
	})}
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

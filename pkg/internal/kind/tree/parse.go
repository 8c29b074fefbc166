package tree

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// listingParser reads a reply as it arrives: find's records and, mixed in with them, the digests of the files
// that it has marked. Those are matched by their order, because not every sha256sum prints a name as it is.
type listingParser struct {
	// known, if set, says which names need not be kept.
	known func(string) bool

	entries    map[string]*entry
	undigested []*entry
	// field is the start of one that has not ended yet, and last is the entry whose target comes next.
	field []byte
	last  *entry
	err   error
}

func newListingParser(known func(string) bool) *listingParser {
	return &listingParser{known: known, entries: map[string]*entry{}}
}

// Write takes fields that each end in a NUL.
func (p *listingParser) Write(data []byte) (int, error) {
	for rest := data; p.err == nil && len(rest) > 0; {
		field, after, ended := bytes.Cut(rest, []byte{0})
		if p.field, rest = append(p.field, field...), after; ended {
			p.field, p.err = p.field[:0], p.take(p.field)
		}
	}
	return len(data), nil
}

func (p *listingParser) take(field []byte) error {
	if p.last != nil {
		p.last.Target, p.last = string(field), nil
		return nil
	}
	if sum, _, _ := bytes.Cut(field, []byte(" ")); len(sum) == hex.EncodedLen(len(source.Digest{})) && len(p.undigested) > 0 {
		if _, err := hex.Decode(p.undigested[0].Digest[:], sum); err != nil {
			return errGarbled
		}
		p.undigested = p.undigested[1:]
		return nil
	}
	record, read := bytes.CutPrefix(field, []byte("#"))
	name, e, ok := parseRecord(string(record))
	if !ok {
		return errGarbled
	}
	if p.last = e; read {
		p.undigested = append(p.undigested, e)
	}
	if p.known == nil || e.closed || !p.known(name) {
		p.entries[strings.Clone(name)] = e
	}
	if max(len(p.entries), len(p.undigested)) > source.MaxEntries+1 {
		return fmt.Errorf("it has more than %d entries, which is the limit for one tree (exclude some, or name a smaller tree)", source.MaxEntries)
	}
	return nil
}

// listingOf returns what the parser of a request made of its reply.
func listingOf(r shell.Reply) (listing, error) {
	p, parsed := r.Sink.(*listingParser)
	switch complaint, _, _ := strings.Cut(r.Text("complaints"), "\n"); {
	case complaint != "":
		return listing{}, errors.New(complaint)
	case parsed && p.err != nil:
		return listing{}, p.err
	case !parsed || len(p.undigested) > 0 || p.last != nil:
		return listing{}, errGarbled
	}
	real, _ := r.Part("real")
	return listing{real: string(real), entries: p.entries}, nil
}

// types holds find's letters.
var types = map[string]host.Type{
	"f": host.File, "d": host.Directory, "l": host.Link, "p": "FIFO", "s": "socket", "c": "character device", "b": "block device",
}

func parseRecord(record string) (name string, e *entry, ok bool) {
	e, ok = new(entry), true
	record, e.closed = strings.CutPrefix(record, "!")
	word := func() (w string) {
		w, record, _ = strings.Cut(record, " ")
		return w
	}
	number := func(text string, base, bits int) uint64 {
		n, err := strconv.ParseUint(text, base, bits)
		ok = ok && err == nil
		return n
	}
	e.Type = types[word()]
	e.Mode, e.UID, e.GID = host.Mode(number(word(), 8, 12)), int(number(word(), 10, 32)), int(number(word(), 10, 32))
	e.Size, e.device, e.inode = int64(number(word(), 10, 63)), number(word(), 10, 64), number(word(), 10, 64)
	seconds, fraction, _ := strings.Cut(word(), ".")
	e.changed = int64(number(seconds, 10, 63)*1e9 + number((fraction + "000000000")[:9], 10, 63))
	if e.Type != host.File {
		e.Size = 0
	}
	name, relative := strings.CutPrefix(record, "./")
	return name, e, ok && relative && e.Type != "" && isName(name)
}

// isName reports whether a name stays inside its tree.
func isName(name string) bool {
	for element := range strings.SplitSeq(name, "/") {
		if element == "" || element == "." || element == ".." {
			return name == top
		}
	}
	return true
}

package transport

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// hostIndex is a known_hosts file, arranged so that a fleet's connections need not each read all of it.
type hostIndex struct {
	info os.FileInfo
	// byName holds the lines that only list names. The rest are marked, hashed or patterns.
	byName map[string][]hostLine
	rest   []hostLine
}

type hostLine struct {
	number int
	fields []string
}

var indexes = struct {
	sync.Mutex
	byPath map[string]*hostIndex
}{byPath: map[string]*hostIndex{}}

// indexOf reads a file again whenever it has changed, so a revocation counts from the next connection on.
func indexOf(path string) (*hostIndex, error) {
	indexes.Lock()
	defer indexes.Unlock()
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if last := indexes.byPath[path]; last != nil && os.SameFile(last.info, info) && last.info.Size() == info.Size() && last.info.ModTime().Equal(info.ModTime()) {
		return last, nil
	}
	index := &hostIndex{info: info, byName: map[string][]hostLine{}}
	if err := eachLine(file, index.add); err != nil {
		return nil, err
	}
	indexes.byPath[path] = index
	return index, nil
}

func (x *hostIndex) add(line hostLine) {
	hosts := strings.ToLower(line.fields[0])
	if strings.ContainsAny(hosts, "@|*?!") {
		x.rest = append(x.rest, line)
		return
	}
	for name := range strings.SplitSeq(hosts, ",") {
		x.byName[name] = append(x.byName[name], line)
	}
}

// candidates returns, in order, the lines that may be about a host.
func (x *hostIndex) candidates(identities []string) []hostLine {
	lines := slices.Clone(x.rest)
	for _, identity := range identities {
		lines = append(lines, x.byName[identity]...)
	}
	slices.SortFunc(lines, func(a, b hostLine) int { return cmp.Compare(a.number, b.number) })
	return lines
}

// eachLine visits the lines of a file of keys that are neither empty nor comments.
func eachLine(r io.Reader, visit func(hostLine)) error {
	lines := bufio.NewScanner(text.Decode(r))
	lines.Buffer(nil, 1<<20)
	for number := 1; lines.Scan(); number++ {
		if fields := strings.Fields(lines.Text()); len(fields) > 0 && !strings.HasPrefix(fields[0], "#") {
			visit(hostLine{number, fields})
		}
	}
	return lines.Err()
}

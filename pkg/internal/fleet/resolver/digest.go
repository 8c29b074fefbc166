package resolver

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/stream"
)

// digest sums up a request's records, less all in which two controllers may rightly differ:
// the folder that holds the site, its files' times, their keys, and what OpenSSH adds.
type digest struct {
	sum      hash.Hash
	line     bytes.Buffer
	requests map[string]sshconfig.Request
	// folder is the working directory, and quoted is how a JSON string that starts with it begins.
	folder string
	quoted []byte
	// paths finds the folder in the fields that name the controller's files, and not in a target's paths.
	paths *regexp.Regexp
}

// seals finds what pins a sensitive value for one controller.
var seals = lazy.Regexp(`,"(?:seal|modified)":"[^"]*"`)

func newDigest(folder string, requests map[string]sshconfig.Request) *digest {
	d := &digest{sum: sha256.New(), requests: requests, folder: strings.TrimSuffix(folder, "/")}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.Encode(d.folder)
	d.quoted = bytes.TrimSuffix(text.Bytes(), []byte("\"\n"))
	d.paths = regexp.MustCompile(`("(?:source|key|git|secret|file|folder)":)` + regexp.QuoteMeta(string(d.quoted)) + `([/"])`)
	return d
}

func (d *digest) add(record stream.Record) error {
	switch r := record.(type) {
	case stream.Target:
		r.SSH = &stream.SSH{Address: d.requests[r.Host].Host, Port: d.requests[r.Host].Port}
		record = r
	case *stream.Files:
		record = d.portable(*r)
	}
	d.line.Reset()
	if err := stream.NewWriter(&d.line).Write(record); err != nil {
		return err
	}
	line := d.line.Bytes()
	if bytes.Contains(line, d.quoted) {
		line = d.paths.ReplaceAll(line, []byte(`$1".$2`))
	}
	if bytes.Contains(line, []byte(`"ref":`)) {
		line = seals().ReplaceAll(line, nil)
	}
	d.sum.Write(line)
	return nil
}

func (d *digest) portable(files stream.Files) stream.Files {
	files.Read = slices.Clone(files.Read)
	for i, file := range files.Read {
		// What a template includes is pinned as a file of its own.
		files.Read[i] = stream.File{Path: strings.TrimPrefix(file.Path, d.folder+"/"), SHA256: file.SHA256, Size: file.Size}
	}
	return files
}

func (d *digest) String() string { return hex.EncodeToString(d.sum.Sum(nil)) }

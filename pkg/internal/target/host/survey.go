package host

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// The causes that Sinter finds out by itself.
const (
	unsteady = "it changed while it was being read (run again)"
	denied   = "Permission denied"
)

// parseLook returns an entry for each path asked about, of which the first so many were to be digested.
// A path is absent only if the target vouched for that.
func parseLook(r shell.Reply, asked []string, digested int) (map[string]*Entry, error) {
	entries := make(map[string]*Entry, len(asked))
	for _, p := range asked {
		entries[p] = &Entry{Path: p, Type: Absent, unreadable: unsteady}
	}
	for i := 1; i < len(r.Parts); i++ {
		if r.Parts[i].Label != "about" {
			continue
		}
		var about []*Entry
		for reference := range strings.FieldsSeq(string(r.Parts[i].Data)) {
			n, err := strconv.Atoi(strings.Trim(reference, `"${}`))
			if err != nil || n < 1 || n > len(asked) {
				return nil, errGarbled
			}
			about = append(about, entries[asked[n-1]])
		}
		if !recordSurvey(r.Parts[i-1], about) {
			return nil, errGarbled
		}
	}
	for i, p := range asked {
		switch e := entries[p]; {
		case e.Type == Link && e.Target == "" && e.unreadable == "":
			e.unreadable = unsteady
		case e.Type == File && i < digested && e.Size <= maxContent && e.Digest == "" && e.digestError == "":
			e.digestError = unsteady
		}
	}
	return entries, nil
}

// recordSurvey notes what one command said about some entries, and reports whether that made sense.
func recordSurvey(said shell.Part, about []*Entry) bool {
	var answers []string
	switch said.Label {
	case "entries", "digests":
		answers = items(said.Data, "\n")
	case "targets":
		answers = items(said.Data, "\x00")
	default:
		answers = make([]string, len(about))
	}
	if len(answers) != len(about) {
		return false
	}
	for i, e := range about {
		switch said.Label {
		case "entries":
			described, ok := parseEntry(answers[i])
			if !ok {
				return false
			}
			described.Path = e.Path
			*e = described
		case "targets":
			if e.Type == Link {
				e.Target = answers[i]
			}
		case "digests":
			if digest := parseDigest(answers[i]); digest == "" {
				return false
			} else if e.Type == File {
				e.Digest = digest
			}
		case "absent":
			e.unreadable = ""
		case "closed":
			e.unreadable = denied
		case "unreadable":
			e.digestError = denied
		case "digests-failed":
			e.digestError = shell.Cause(string(said.Data))
		case "entries-failed", "targets-failed", "absent-failed":
			e.unreadable = shell.Cause(string(said.Data))
		default:
			return false
		}
	}
	return true
}

// parseDigest reads a line of sha256sum, or returns "". A backslash before the digest says that the name is escaped.
func parseDigest(line string) string {
	digest, _, _ := strings.Cut(strings.TrimPrefix(line, `\`), " ")
	if _, err := hex.DecodeString(digest); err != nil || len(digest) != 2*sha256.Size {
		return ""
	}
	return digest
}

// items splits data whose items each have the given end.
func items(data []byte, end string) []string {
	all := strings.Split(string(data), end)
	return all[:len(all)-1]
}

// Package redact owns the one way out for what the engine has to say. A [Gate]
// blanks the text of a sensitive resource, and masks every sensitive value that
// the run knows in all other text, wherever that came from.
package redact

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

const (
	// A value of fewer bytes than this is masked only where it stands as a word,
	// and a shorter line of a value is not masked by itself: it would be "}" or "fi".
	shortest = 4
	// Value is what stands in for a sensitive value, and Text for the text about a sensitive resource.
	Value = "[redacted]"
	Text  = "<redacted>"
)

// Secrets holds the sensitive values of a run. The zero value is empty, and safe for concurrent use.
type Secrets struct {
	mu    sync.RWMutex
	known map[string]bool
	// lengths holds, for the first bytes of each known text, the lengths of those that start so.
	lengths map[string][]int
}

// Learn adds a value. Each of its lines counts too, as do the password in an address and the ways in which messages quote them.
func (s *Secrets) Learn(value string) {
	value = strings.TrimSpace(value)
	s.mu.Lock()
	defer s.mu.Unlock()
	if value == "" || s.known[value] {
		return
	}
	s.add(value)
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortest {
			s.add(line)
		}
	}
	for _, credential := range credentials(value) {
		s.add(credential)
	}
}

// credentials returns the password in a value that is an address, as it is written and as it is sent.
// Over HTTP a name alone is one, since tokens are written so.
func credentials(value string) []string {
	address, err := url.Parse(value)
	if err != nil || !source.HasPassword(value) {
		return nil
	}
	password, has := address.User.Password()
	if !has {
		password = address.User.Username()
	}
	return slices.DeleteFunc([]string{password, source.Password(value)}, func(text string) bool { return text == "" })
}

func (s *Secrets) add(value string) {
	if s.known == nil {
		s.known, s.lengths = map[string]bool{}, map[string][]int{}
	}
	quoted := strconv.Quote(value)
	for _, form := range []string{value, text.Escape(value), quoted[1 : len(quoted)-1]} {
		start := form[:min(len(form), shortest)]
		if s.known[form] = true; !slices.Contains(s.lengths[start], len(form)) {
			s.lengths[start] = append(s.lengths[start], len(form))
		}
	}
}

func (s *Secrets) empty() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.known) == 0
}

// Mask replaces each known value in a text. Values that overlap go as one.
func (s *Secrets) Mask(in string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if len(s.known) == 0 {
		return in
	}
	var out strings.Builder
	// All before done has been written or masked.
	done := 0
	for at := 0; at < len(in); at++ {
		if at >= done && strings.HasPrefix(in[at:], Value) {
			at += len(Value) - 1 // a text may pass twice
			continue
		}
		end := at + s.longestAt(in, at)
		if end > at && at >= done {
			out.WriteString(in[done:at] + Value)
		}
		if end > at {
			done = max(done, end)
		}
	}
	return out.String() + in[done:]
}

// Withhold masks a program's output where the values to look for are not known.
func Withhold(output string) string {
	if output == "" {
		return ""
	}
	return "[output withheld, since it may hold a sensitive value: look on the host]"
}

// longestAt returns the length of the longest known value that starts at a place, or 0.
func (s *Secrets) longestAt(in string, at int) (longest int) {
	rest := in[at:]
	for _, n := range s.lengths[rest[:min(len(rest), shortest)]] {
		if n > longest && n >= shortest && n <= len(rest) && s.known[rest[:n]] {
			longest = n
		}
	}
	if before, _ := utf8.DecodeLastRuneInString(in[:at]); longest > 0 || inWord(before) {
		return longest
	}
	for n := min(len(rest), shortest-1); n > 0; n-- {
		if after, _ := utf8.DecodeRuneInString(rest[n:]); !inWord(after) && s.known[rest[:n]] {
			return n
		}
	}
	return 0
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

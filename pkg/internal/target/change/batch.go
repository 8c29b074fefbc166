package change

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

const (
	// maxBatchedFile is the largest file that the shell holds in a variable.
	maxBatchedFile = 32 << 10
	// maxBatchBytes is as much as the watchdog lets arrive without seeing a file grow.
	maxBatchBytes = 1 << 20
	// maxBatchEdits keeps the names well inside the kernel's bound on a command's arguments.
	maxBatchEdits = 256
)

// batch holds back edits of the common sort, so that they can be staged together. Either all are removals, or none.
type batch struct {
	edits []*batched
	paths map[string]bool
	bytes int
}

type batched struct {
	*Edit
	ledger Ledger
	// line is a file's content as batch_begin takes it, and number says which line that is.
	line   []byte
	number int
	// inside is the new directory that this entry lands in, and filledBy counts the entries that land in this one. See [nest].
	inside   *batched
	filledBy int
	// call is nil until the batch is sent.
	call *shell.Call
}

// stagingDir is where the private directory is, and staged the entry's path in that.
func (b *batched) stagingDir() string { return cmp.Or(b.inside, b).Old.Dir() }

func (b *batched) staged() string {
	return "." + strings.TrimPrefix(b.Old.Path, strings.TrimSuffix(b.stagingDir(), "/"))
}

func (b *batched) replacesFile() bool { return b.Content != nil && b.Old.Exists() }

// mayBatch reports whether an edit makes a small file, a directory or a link, or removes a small file or a link,
// at a path that all tools print as it is.
func mayBatch(e *Edit) bool {
	if p := e.Old.Path; !utf8.ValidString(p) || strings.ContainsFunc(p, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return false
	}
	switch e.operation() {
	case "put":
		return e.Validate == nil && e.Content.Held() != nil && e.Size() <= maxBatchedFile
	case "make_directory":
		// An account other than root can move only a directory that it may write to.
		return e.New.Mode&0o200 != 0
	case "make_link":
		return true
	case "remove_file":
		// Freeing a large file takes time, in which the next could change after its check.
		return e.Old.Size <= maxBatchBytes
	}
	return false
}

// hold adds an edit to the batch, and returns the function that waits for its end.
func (c *Changer) hold(e *Edit, ledger Ledger) func() error {
	held := &batched{Edit: e, ledger: ledger}
	if e.Content != nil {
		held.line = contentLine(e.Content.Held())
	}
	if !c.batch.takes(held) {
		c.sendBatch()
	}
	if c.batch.paths == nil {
		c.batch.paths = map[string]bool{}
	}
	c.batch.edits, c.batch.bytes = append(c.batch.edits, held), c.batch.bytes+len(held.line)
	c.batch.paths[e.Old.Path] = true
	return func() error {
		if held.call == nil {
			c.sendBatch()
		}
		return c.outcome(e, held.call, nil)
	}
}

func (b batch) takes(next *batched) bool {
	return len(b.edits) == 0 || b.edits[0].New.Exists() == next.New.Exists() &&
		!b.paths[next.Old.Path] && len(b.edits) < maxBatchEdits && b.bytes+len(next.line) <= maxBatchBytes
}

// contentLine spells any bytes in printable ASCII. The sign in front keeps an empty file from being an empty line.
func contentLine(content []byte) []byte {
	line := append(make([]byte, 0, len(content)+len(content)/8+2), '=')
	for _, b := range content {
		switch {
		case b == '\n':
			line = append(line, `\n`...)
		case b < ' ' || b > '~' || b == '\\':
			line = append(line, '\\', '0', '0'+b>>6, '0'+b>>3&7, '0'+b&7)
		default:
			line = append(line, b)
		}
	}
	return append(line, '\n')
}

// sendBatch sends the edits in their order, with the staging of each group before its first.
func (c *Changer) sendBatch() {
	edits := c.batch.edits
	if c.batch = (batch{}); len(edits) == 0 {
		return
	}
	if len(edits) == 1 {
		request := c.request(edits[0].Edit, edits[0].ledger)
		if edits[0].Content != nil {
			request.Payload = bytes.NewReader(edits[0].Content.Held())
		}
		edits[0].call = c.session.Send(request)
		return
	}
	if !edits[0].New.Exists() {
		c.sendRemovals(edits)
		return
	}
	nest(edits)
	unstaged := stagingGroups(edits)
	c.sendContents(unstaged)
	for i, followed := 0, 0; i < len(edits); i++ {
		b := edits[i]
		if len(unstaged) > 0 && unstaged[0][0] == b {
			c.stageTogether(unstaged[0])
			unstaged = unstaged[1:]
		}
		var followers []*batched
		if i >= followed {
			followers = followersOf(b, edits[i+1:])
			followed = i + 1 + len(followers)
		}
		landing := []string{"land_staged", strconv.Itoa(b.number), strconv.Itoa(b.filledBy), strings.Join(each(followers, (*batched).staged), "\n"), b.operation()}
		b.call = c.session.Send(shell.Request{
			Function: "batch_edit", Patience: b.patience(),
			Args: slices.Concat(editArgs(b.Edit, b.ledger, 0), landing, c.operands(b.Edit)),
		})
	}
}

// sendContents numbers the files so that those of a group follow each other, and begins the batch.
func (c *Changer) sendContents(groups [][]*batched) {
	var lines bytes.Buffer
	count := 0
	for _, b := range slices.Concat(groups...) {
		if b.Content != nil {
			count++
			lines.Write(b.line)
			b.number, b.line = count, nil
		}
	}
	c.session.Define(batchScript)
	c.session.Send(shell.Request{Function: "batch_begin", Args: []string{strconv.Itoa(lines.Len())}, Payload: &lines, Size: int64(lines.Len())})
}

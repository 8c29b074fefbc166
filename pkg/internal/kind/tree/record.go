package tree

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// The folder that an update keeps for a revert holds the file changes, and under files/ what was replaced.
// The first line of changes is a recordHeader, and each other one a recordedItem.

const recordVersion = 1

type recordHeader struct {
	Version int `json:"version"`
}

// recordedItem holds names as bytes, because they need not be UTF-8.
type recordedItem struct {
	Name []byte         `json:"name"`
	Old  *recordedEntry `json:"old,omitempty"`
	New  *recordedEntry `json:"new,omitempty"`
}

type recordedEntry struct {
	Type host.Type `json:"type"`
	host.Metadata
	Size   int64  `json:"size,omitempty"`
	Digest string `json:"digest,omitempty"`
	Target []byte `json:"target,omitempty"`
}

func savedFiles(saved string) string { return path.Join(saved, "files") }

func recorded(e *entry) *recordedEntry {
	if e == nil {
		return nil
	}
	return &recordedEntry{e.Type, e.Metadata, e.Size, e.at("").Digest, []byte(e.Target)}
}

func (r *recordedEntry) entry() (*entry, error) {
	if r == nil {
		return nil, nil
	}
	e := &entry{Type: r.Type, Metadata: r.Metadata, Size: r.Size, Target: string(r.Target)}
	digest, err := hex.DecodeString(r.Digest)
	copy(e.Digest[:], digest)
	return e, err
}

// encodeItems leaves a failure to write for the reader to notice. The types all encode.
func encodeItems(w io.Writer, items []item) {
	buffered := bufio.NewWriterSize(w, 64<<10)
	defer buffered.Flush()
	lines := json.NewEncoder(buffered)
	lines.Encode(recordHeader{recordVersion})
	for _, it := range items {
		lines.Encode(recordedItem{[]byte(it.name), recorded(it.old), recorded(it.new)})
	}
}

var errUnreadableRecord = errors.New("its list of changes is damaged, or is that of a later Sinter")

func decodeItems(list []byte) (items []item, err error) {
	lines := json.NewDecoder(bytes.NewReader(list))
	var header recordHeader
	if lines.Decode(&header) != nil || header.Version != recordVersion {
		return nil, errUnreadableRecord
	}
	for lines.More() {
		var r recordedItem
		if lines.Decode(&r) != nil || !isName(string(r.Name)) {
			return nil, errUnreadableRecord
		}
		old, oldErr := r.Old.entry()
		new, newErr := r.New.entry()
		if oldErr != nil || newErr != nil {
			return nil, errUnreadableRecord
		}
		items = append(items, item{string(r.Name), old, new})
	}
	return items, nil
}

// record writes the list of changes, before any of them.
func (u *update) record(t change.Target) error {
	// The list is encoded twice rather than held.
	var size byteCount
	encodeItems(&size, u.items)
	list, w := io.Pipe()
	defer list.Close()
	go func() {
		encodeItems(w, u.items)
		w.Close()
	}()
	err := u.outcome(t.Call(scripts, shell.Request{
		Function: "tree_record", Args: []string{t.Saved, strconv.FormatInt(int64(size), 10)}, Payload: list, Size: int64(size), Patience: patience,
	})())
	if err != nil {
		return fmt.Errorf("cannot write to the state directory %s: %w", u.self.StateDir(), err)
	}
	return nil
}

// records reads the list of changes in a saved folder. There is none if the update never began.
var records = &host.Probe[[]item]{
	Script: scanScript, Batch: 1,
	Request: func(_ *host.State, saved []string) shell.Request {
		return shell.Request{Function: "tree_recall", Args: saved, Limit: 2 * maxReply}
	},
	Parse: func(_ *host.State, r shell.Reply, saved []string, answer func(string, []item, error)) {
		var items []item
		var err error
		if list, kept := r.Part("changes"); kept {
			items, err = decodeItems(list)
		}
		answer(saved[0], items, err)
	},
}

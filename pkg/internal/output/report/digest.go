package report

import (
	"crypto/sha256"
	"encoding/json"

	"github.com/sinter/sinter/pkg/internal/output/spool"
)

// Digest keeps each distinct entry of a run once, and brings together the hosts
// that have the same findings. A format calls [Digest.Take] from its own.
type Digest struct {
	// KeepAll keeps the quiet entries too, and the times.
	KeepAll bool

	// A table of hashes is small even if no two hosts agree on anything.
	ids     map[[16]byte]EntryID
	spans   []spool.Span
	entries spool.Spool
	taken   map[*Execution]Taken
}

// EntryID names a distinct entry. They count from 0, in the order of arrival.
type EntryID int32

// Taken is what a [Digest] keeps of one execution.
type Taken struct {
	// Findings are the entries that are not quiet, apart from those that could not be audited.
	Findings, NotAuditable []EntryID
	// The next three are parallel, and there for [Digest.KeepAll]. A head is an entry without the lines below its first.
	All, Heads []EntryID
	TimesMS    []int32

	// statuses is a hash of the label and word of each entry that is not quiet.
	statuses [sha256.Size]byte
}

// Take keeps the entries of an ended execution.
func (d *Digest) Take(e *Execution) {
	if d.taken == nil {
		d.taken, d.ids = map[*Execution]Taken{}, map[[16]byte]EntryID{}
	}
	var t Taken
	var statuses []byte
	for _, entry := range e.Entries {
		if entry.Quiet() && !d.KeepAll {
			continue
		}
		id := d.intern(entry)
		if d.KeepAll {
			t.All, t.TimesMS = append(t.All, id), append(t.TimesMS, int32(entry.DurationMS))
			t.Heads = append(t.Heads, d.headOf(entry, id))
		}
		if !entry.Quiet() {
			statuses = append(statuses, string(entry.Section)+"\n"+string(entry.Word)+"\n"+entry.Label+"\n"...)
		}
		if entry.Word == WordNotAuditable {
			t.NotAuditable = append(t.NotAuditable, id)
		} else if !entry.Quiet() {
			t.Findings = append(t.Findings, id)
		}
	}
	t.statuses = sha256.Sum256(statuses)
	d.taken[e] = t
}

func (d *Digest) headOf(entry Entry, id EntryID) EntryID {
	if len(entry.Details)+len(entry.Diff)+len(entry.Notes)+len(entry.Output) == 0 {
		return id
	}
	entry.Details, entry.Diff, entry.Notes, entry.Output = nil, nil, nil, nil
	return d.intern(entry)
}

func (d *Digest) intern(entry Entry) EntryID {
	data, _ := json.Marshal(entry) // strings alone cannot fail
	sum := sha256.Sum256(data)
	key := [16]byte(sum[:])
	id, known := d.ids[key]
	if !known {
		id = EntryID(len(d.spans))
		d.ids[key], d.spans = id, append(d.spans, d.entries.Put(data))
	}
	return id
}

// Of returns what was kept of an execution.
func (d *Digest) Of(e *Execution) Taken { return d.taken[e] }

// Len is the number of distinct entries.
func (d *Digest) Len() int { return len(d.spans) }

// JSON returns an entry as JSON that may stand inside an HTML script element.
func (d *Digest) JSON(id EntryID) ([]byte, error) { return d.entries.Get(d.spans[id]) }

// Entry returns an entry, without its duration.
func (d *Digest) Entry(id EntryID) (entry Entry, err error) {
	data, err := d.JSON(id)
	if err == nil {
		err = json.Unmarshal(data, &entry)
	}
	return entry, err
}

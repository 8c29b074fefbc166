package stream

// KindBatch is the kind of a [Batch].
const KindBatch Kind = "batch"

// Batch says that a rolling apply turns to its next hosts. It comes before their --before-batch.
type Batch struct {
	// Number counts from 1 to Count.
	Number int      `json:"number"`
	Count  int      `json:"count"`
	Hosts  []string `json:"hosts"`
}

func (Batch) Kind() Kind { return KindBatch }

package stream

import "encoding/json"

// ModeFacts is the mode of an observe stage that only gathers facts.
const ModeFacts Mode = "facts"

// KindFactValues is the kind of [FactValues].
const KindFactValues Kind = "fact_values"

// FactValues holds all of a host's facts. Only a run in [ModeFacts] has it.
type FactValues struct {
	Execution
	// Facts is an object, as expressions see it under the name facts.
	Facts json.RawMessage `json:"facts"`
}

func (FactValues) Kind() Kind { return KindFactValues }

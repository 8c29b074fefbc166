package host

import _ "embed"

//go:embed system.sh
var systemScript string

// systemQuery holds the questions for the host's managers.
type systemQuery struct {
	units    []string
	unitPath bool
}

// observedSystem holds their answers. The zero value is empty.
type observedSystem struct {
	units    map[string]unitAnswer
	unitPath *unitPathAnswer
}

// predictedSystem holds what steps will make of them. The zero value is empty.
type predictedSystem struct {
	units map[string]Unit
}

// askSystem sends those of q's questions for the managers that have no answer yet.
func (o *Observer) askSystem(q *Query) []answer {
	return o.askUnits(&q.system)
}

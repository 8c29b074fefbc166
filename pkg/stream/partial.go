package stream

import "encoding/json"

// KindPartial is the kind of a [Partial] record.
const KindPartial Kind = "partial"

// Partial says that an execution has only the resources that --tags, --skip-tags and --only select.
type Partial struct {
	Execution
	Tags     []string `json:"tags,omitempty"`
	SkipTags []string `json:"skip_tags,omitempty"`
	Only     []string `json:"only,omitempty"`
	// Selected counts the resources that are in the stream, and LeftOut the recipe's others.
	Selected int `json:"selected"`
	LeftOut  int `json:"left_out"`
	// Waiting lists those left out that a change to a selected one makes due. The target remembers that for a later apply.
	Waiting []Waiting `json:"waiting,omitempty"`
	// SensitivePaths lists the paths that sensitive resources among those left out write to. No diff of them is shown.
	SensitivePaths []json.RawMessage `json:"sensitive_paths,omitempty"`
	// Claims lists what those left out manage, so that an audit does not call it unmanaged.
	Claims []Claim `json:"claims,omitempty"`
}

// Claim is one thing that a resource manages, such as a path, a package or a user.
type Claim struct {
	Class string `json:"class"`
	Name  string `json:"name"`
	// Subtree says that all below a path is managed too.
	Subtree bool `json:"subtree,omitempty"`
}

// Kind returns [KindPartial].
func (Partial) Kind() Kind { return KindPartial }

// Waiting is what matters of a [Resource] that was left out, and that reacts to changes.
type Waiting struct {
	ID        string          `json:"id"`
	LoopIndex *int            `json:"loop_index,omitempty"`
	Item      json.RawMessage `json:"item,omitempty"`
	OnChange  []string        `json:"on_change,omitempty"`
	// Service is the unit that a change to one of RestartOn restarts, and to one of ReloadOn reloads.
	Service   string   `json:"service,omitempty"`
	RestartOn []string `json:"restart_on,omitempty"`
	ReloadOn  []string `json:"reload_on,omitempty"`
}

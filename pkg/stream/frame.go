package stream

// Begin is the first record.
type Begin struct {
	Version int `json:"version"`
	// Requires names the features without which the stream would be run wrongly. A stage that lacks one refuses it.
	Requires *[]string `json:"requires,omitempty"`
}

// End is the last record. A stream without it was cut short.
type End struct{}

// Error refuses the whole invocation. A policy step adds one to stop a run
// before any host is contacted.
type Error struct {
	Failure
	// Problems locates each fault of a file. Message sums them up in one line.
	Problems []Problem `json:"problems,omitempty"`
}

// Failure is an error that took the place of a report.
type Failure struct {
	Class   Class  `json:"kind"`
	Message string `json:"message"`
}

// Class sorts failures by exit code.
type Class string

// The classes of failure, for exit codes 2 to 6.
const (
	ClassSchema        Class = "schema"
	ClassConnect       Class = "connect"
	ClassPlan          Class = "plan"
	ClassApply         Class = "apply"
	ClassIndeterminate Class = "indeterminate"
)

// Problem is one fault in a file. Line and Column count from 1; 0 is unknown.
// The text of the line is left out, because it may be sensitive.
type Problem struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
	// Quotable says that the line is known to hold nothing sensitive, so a report may show it.
	Quotable bool `json:"quotable,omitempty"`
}

// Warning tells of something that deserves a look and stops nothing. It may
// stand anywhere in a stream, and need not name an execution.
type Warning struct {
	Execution
	Message string `json:"message"`
	// File, Line and Column give its place, if it has one, as in a [Problem].
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// Progress says where a stage is. Any of these records may be dropped.
// That of target resolution names no execution.
type Progress struct {
	Execution
	// Stage is resolve, connect, download, backup, plan, apply, audit or handlers.
	Stage string        `json:"stage"`
	State ProgressState `json:"state"`
	Done  int           `json:"done"`
	// Total is absent for a stage that has no items.
	Total *int `json:"total,omitempty"`
	// Item is the "type:id" being worked on.
	Item string `json:"item,omitempty"`
	// Bytes says how far a long download or upload has come. TotalBytes is absent if its size is not known.
	Bytes      int64 `json:"bytes,omitempty"`
	TotalBytes int64 `json:"total_bytes,omitempty"`
}

// ProgressState is the event that a [Progress] record reports.
type ProgressState string

// A stage starts, moves over its items, and ends in one of three ways.
const (
	ProgressStart         ProgressState = "start"
	ProgressItem          ProgressState = "item"
	ProgressDone          ProgressState = "done"
	ProgressFailed        ProgressState = "failed"
	ProgressIndeterminate ProgressState = "indeterminate"
)

// Invocation is present when an inventory or a bundle is in use, and selects
// the form of report that covers several executions.
type Invocation struct {
	Inventory string  `json:"inventory,omitempty"`
	Bundle    *Bundle `json:"bundle,omitempty"`
	// InventoryFrom is present if a sensitive value may have to be read from a command's output.
	InventoryFrom *InventoryCommand `json:"inventory_from,omitempty"`
}

// InventoryCommand is a shell command that prints an inventory, and the folder to run it in.
type InventoryCommand struct {
	Command string `json:"command"`
	Folder  string `json:"folder"`
}

// Bundle identifies a bundle file.
type Bundle struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Selection says which of the inventory's hosts one recipe runs on.
type Selection struct {
	Recipe string      `json:"recipe"`
	Path   string      `json:"path"`
	Hosts  []HostMatch `json:"hosts"`
}

// HostMatch is the verdict of a [Selection] on one host.
type HostMatch struct {
	Name     string   `json:"name"`
	Selected bool     `json:"selected"`
	Reasons  []string `json:"reasons"`
}

// Validated sums up one valid recipe. Only a validating resolve writes it.
type Validated struct {
	Recipe    string   `json:"recipe"`
	Path      string   `json:"path"`
	Resources int      `json:"resources"`
	Handlers  int      `json:"handlers"`
	Vars      int      `json:"vars"`
	Targets   *Targets `json:"targets"`
}

// Targets is a recipe's own choice of hosts.
type Targets struct {
	Hosts  []string `json:"hosts"`
	Groups []string `json:"groups"`
	// Once keeps only the first of the selected hosts.
	Once bool `json:"once,omitempty"`
}

// Journal marks a stream as the journal of an apply: its targets hold undo records.
type Journal struct {
	Version int `json:"version"`
	// Public says that the apply knew no sensitive value, so that its revert may show what programs print.
	Public bool `json:"public,omitempty"`
}

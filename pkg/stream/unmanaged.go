package stream

// The kinds of [Ignore] and [Unmanaged].
const (
	KindIgnore    Kind = "ignore"
	KindUnmanaged Kind = "unmanaged"
)

// Ignore holds a recipe's patterns for what an audit is not to list as unmanaged.
type Ignore struct {
	Execution
	Patterns []string `json:"patterns"`
}

// Kind returns [KindIgnore].
func (Ignore) Kind() Kind { return KindIgnore }

// Unmanaged lists what is on a host but in no recipe of the run. An audit with
// --unmanaged has one for each host, before the outcome of that host's last execution.
type Unmanaged struct {
	Execution
	Things []Stray `json:"things"`
}

// Kind returns [KindUnmanaged].
func (Unmanaged) Kind() Kind { return KindUnmanaged }

// Stray is one thing that no recipe declares.
type Stray struct {
	Sort string `json:"type" enum:"file,directory,link,cron,package,user,group,key,unit,alternative"`
	// Subject is a path or a name. For a key it is the user, a space and the fingerprint.
	Subject string `json:"subject"`
	// Status says how it departs from a fresh install.
	Status string `json:"status" enum:"added,changed,deleted,held,enabled,disabled,masked"`
}

package usage

// Resolve holds the options that only sinter-resolve has.
type Resolve struct {
	Validate bool   `long:"validate" description:"Check FILE and sum it up; ignore the target options"`
	Match    string `long:"match" value-name:"TARGET" unquote:"false" description:"Run the operands, an ad hoc state, on the hosts that TARGET matches"`
	Facts    bool   `long:"facts" description:"Take no FILE: name the hosts for sinter-observe --mode facts"`
	Command  bool   `long:"run" description:"Take the operands as a command for sinter-apply to run on every host"`
	Run
	// Quiet is for when a prompt will follow. Render draws in its own time, so it could erase that.
	Quiet bool `long:"quiet" description:"Write no progress; use it before a stage with --ask-sudo-password"`
	// Unsaved is the umbrella's word that the stream goes no further than its own stages.
	Unsaved bool `long:"unsaved" hidden:"true"`
}

// Observe holds the options that only sinter-observe has.
type Observe struct {
	Mode string `long:"mode" choice:"plan" choice:"audit" choice:"facts" default:"plan" description:"What to report"`
	Checks
	Audit
}

// Checks holds the option that lets a plan or an audit run something of the recipe's.
type Checks struct {
	RunChecks bool `long:"run-checks" description:"Run each command's check, and each state's onlyif and unless, to judge them"`
}

// Audit holds the options of sinter-observe that only an audit has.
type Audit struct {
	Diff      bool   `long:"diff" description:"Show the lines that differ, for content that is not sensitive"`
	Unmanaged string `long:"unmanaged" optional:"true" optional-value:"list" choice:"list" choice:"drift" description:"List what is on a host but in no recipe; with =drift, count that as drift"`
}

// Apply holds the options that only sinter-apply has.
type Apply struct {
	Revert bool `long:"revert" description:"Undo the apply whose journal is the input"`
	Forced
}

// Forced holds the option that only a revert has.
type Forced struct {
	Force bool `long:"force" description:"Revert over what has been changed since the apply, and keep what that replaces"`
}

// Render holds what the umbrella tells sinter-render.
type Render struct {
	// Command names the run for progress that comes before the stream does so.
	Command string `long:"command" hidden:"true" choice:"plan" choice:"apply" choice:"audit" choice:"revert" choice:"facts" choice:"run"`
}

// ResolveCommand is the command line of sinter-resolve.
func ResolveCommand(target *Target, own *Resolve) Command {
	return Command{
		Name: "sinter-resolve", Operands: "FILE", Max: Many,
		Summary: "Turn a recipe, bundle or state file into a stream of what to do where",
		Details: "It validates FILE, expands its loops, selects the hosts and works out how to reach them. It contacts none.",
		Example: `sinter-resolve site.yaml --host web01 --sudo | sinter-observe | sinter-render
			sinter-resolve --match 'web*' service.running nginx --inventory hosts.yaml`,
		Options: []any{target, own},
	}
}

// ObserveCommand is the command line of sinter-observe.
func ObserveCommand(own *Observe, hosts *Hosts) Command {
	return Command{
		Name:    "sinter-observe",
		Summary: "Compare the hosts of a stream with its resources, changing nothing",
		Details: "It reads the output of sinter-resolve to its end, connects, and adds what it finds to the stream.",
		Example: "sinter-resolve site.yaml --host web01 | sinter-observe | sinter-render",
		Options: []any{own, hosts},
	}
}

// ApplyCommand is the command line of sinter-apply.
func ApplyCommand(own *Apply, hosts *Hosts, changes *Changes) Command {
	return Command{
		Name:    "sinter-apply",
		Summary: "Bring the hosts of a stream to the state that it describes",
		Details: "It reads the output of sinter-resolve to its end, connects, changes what differs and verifies it. " +
			"Given a plan from sinter-observe, it changes a host only if that plan still holds there.",
		Example: `sinter-resolve site.yaml --host web01 --sudo | sinter-apply | sinter-render
			sinter-apply --revert <run.journal | sinter-render`,
		Options: []any{hosts, changes, own},
	}
}

// RenderCommand is the command line of sinter-render.
func RenderCommand(output *Output, own *Render) Command {
	return Command{
		Name: "sinter-render", Operands: "[FILE...]", Max: Many,
		Summary: "Print the report of a stream, and exit with the code of its run",
		Details: "It reads standard input, or joins the files of a run's shares into one report. " +
			"A share that is missing, repeated, cut short or of another run makes the exit code 6.",
		Example: `sinter-render --format html <plan.ndjson >plan.html
			sinter-render --changes out/*.ndjson`,
		Options: []any{output, own},
	}
}

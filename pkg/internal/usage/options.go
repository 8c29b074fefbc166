package usage

// Target says where to run, and with which vars. Resolve owns these options.
type Target struct {
	Host          string   `long:"host" value-name:"HOST" unquote:"false" description:"SSH host, or an alias from ~/.ssh/config; without it, this machine"`
	Inventory     string   `long:"inventory" alias:"hosts" value-name:"FILE" complete:"file" unquote:"false" description:"Run each recipe on the hosts of FILE that its targets select"`
	InventoryFrom string   `long:"inventory-from" value-name:"CMD" unquote:"false" description:"Read the inventory from the output of a shell command, such as ansible-inventory --list"`
	Limit         string   `long:"limit" value-name:"PATTERN" unquote:"false" description:"Narrow the selection to these host globs and groups, separated by commas; !NAME leaves one out"`
	Shard         string   `long:"shard" value-name:"I/N" unquote:"false" description:"Keep the Ith of N shares of the selected hosts, for one of several controllers"`
	Port          int      `long:"port" value-name:"PORT" range:"1,65535" description:"SSH port"`
	User          string   `long:"user" value-name:"USER" unquote:"false" description:"SSH user"`
	KnownHosts    string   `long:"known-hosts" value-name:"FILE" complete:"file" unquote:"false" description:"File that holds the trusted host keys"`
	Identities    []string `long:"identity" value-name:"FILE" complete:"file" unquote:"false" description:"SSH private key, in place of the configured ones; repeatable"`
	NoSSHConfig   bool     `long:"no-ssh-config" description:"Ignore the OpenSSH client's configuration"`
	AllowProxy    bool     `long:"allow-proxy" description:"Follow ProxyJump and ProxyCommand"`
	Sudo          bool     `long:"sudo" description:"Work as root on the target, through sudo"`
	Vars          []string `long:"var" value-name:"NAME=VALUE" unquote:"false" description:"Set an input or a var that a recipe declares; repeatable"`
	Tags          []string `long:"tags" value-name:"TAGS" unquote:"false" description:"Run only the resources that have one of these tags, separated by commas, and what they depend on"`
	SkipTags      []string `long:"skip-tags" value-name:"TAGS" unquote:"false" description:"Leave out the resources that have one of these tags"`
	Only          []string `long:"only" value-name:"IDS" unquote:"false" description:"Run only the resources whose ids match one of these globs, such as shop/*, and what they depend on"`
	StateRoot     string   `long:"state-root" value-name:"DIR" complete:"file" unquote:"false" description:"Find the salt:// sources and dotted includes of state files under DIR"`
}

// Hosts says how to work on the targets. Both host stages own these options.
type Hosts struct {
	// Parallel is 0 when not given, which means 1.
	Parallel        int  `long:"parallel" value-name:"N" range:"1,1000" description:"Work on N hosts at a time, not one"`
	AskSudoPassword bool `long:"ask-sudo-password" description:"Ask once, on the terminal, for the password that sudo wants"`
}

// Changes says what an apply does about failure. The apply stage owns these options.
type Changes struct {
	MaxFailures     int    `long:"max-failures" value-name:"N" range:"0,1000000" description:"Go on until more than N hosts have failed"`
	Journal         string `long:"journal" value-name:"FILE" complete:"file" unquote:"false" description:"Record the run in a new FILE, for 'sinter revert'"`
	RevertOnFailure bool   `long:"revert-on-failure" description:"Undo a recipe's changes on a host where it fails"`
	Rollout
}

// Output says how to report. Render owns these options.
type Output struct {
	Format  string `long:"format" choice:"text" choice:"json" choice:"html" choice:"markdown" default:"text" description:"Form of the report"`
	Changes bool   `long:"changes" description:"Show only what is not ok or skipped, once for all hosts that are alike"`
	Verbose bool   `long:"verbose" description:"Show diffs with context, and where each var came from"`
}

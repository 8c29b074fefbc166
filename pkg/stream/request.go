package stream

import "encoding/json"

// Target opens an execution's records and says how to reach its host.
type Target struct {
	Execution
	// Path is the recipe's file, as the user named it.
	Path string `json:"path"`
	// RunID names this execution's backups and undo records on the host.
	RunID string `json:"run_id"`
	// SSH is absent for the controller itself.
	SSH  *SSH `json:"ssh,omitempty"`
	Sudo bool `json:"sudo"`
	// Secrets says that the recipe refers to an encrypted secret.
	Secrets bool `json:"secrets,omitempty"`
}

// SSH holds the settings of one connection, with every default filled in.
// Its paths are absolute.
type SSH struct {
	Address        string   `json:"address"`
	Port           int      `json:"port"`
	User           string   `json:"user"`
	KnownHosts     string   `json:"known_hosts"`
	IdentityFiles  []string `json:"identity_files"`
	IdentitiesOnly bool     `json:"identities_only,omitempty"`
	// IdentityAgent is a socket, or "none". Without it the host stage uses its own SSH_AUTH_SOCK.
	IdentityAgent string `json:"identity_agent,omitempty"`
	HostKeyAlias  string `json:"host_key_alias,omitempty"`
	// Jump is the host through which this one is reached. It may have a Jump of its own.
	Jump *SSH `json:"jump,omitempty"`
	// ProxyCommand is a shell command, tokens expanded, that carries the connection.
	ProxyCommand string `json:"proxy_command,omitempty"`
	// CertificateFiles are user certificates to offer, beside those that lie next to an identity file.
	CertificateFiles []string `json:"certificate_files,omitempty"`
	// OtherKnownHosts and RevokedHostKeys can revoke a host's key. They never make one trusted.
	OtherKnownHosts []string `json:"other_known_hosts,omitempty"`
	RevokedHostKeys string   `json:"revoked_host_keys,omitempty"`
}

// Vars holds the vars of an execution, after overrides, or those of one use of a component.
type Vars struct {
	Execution
	// Scope is the address of the use, such as "shop" or "sites[1]/tls". The resources and
	// handlers whose ids start with it and a slash see these vars, and no others.
	Scope  string `json:"scope,omitempty"`
	Origin string `json:"origin,omitempty"`
	// When is a condition for all those resources. It sees Item, and the vars of the use's caller.
	When json.RawMessage `json:"when,omitempty"`
	Item json.RawMessage `json:"item,omitempty"`
	Vars []Var           `json:"vars"`
	// Env is the default environment of the commands and packages that see these vars.
	Env json.RawMessage `json:"env,omitempty"`
}

// Var is one variable. It has one of Value, Secret and Expression.
type Var struct {
	Name string `json:"name"`
	// Value is a literal, or a ref when it is sensitive. It is never interpolated.
	Value json.RawMessage `json:"value,omitempty"`
	// Secret is the absolute path of an age file.
	Secret string `json:"secret,omitempty"`
	// Expression is interpolated by the host stage: as the use's When is if From is "use", and else
	// among the other vars. The result is held to Type and Choices.
	Expression json.RawMessage `json:"expression,omitempty"`
	Type       string          `json:"type,omitempty"`
	Choices    json.RawMessage `json:"choices,omitempty"`
	Sensitive  bool            `json:"sensitive,omitempty"`
	// From says where the value came from: "recipe", "group:NAME", "host", "flag", "use" or "computed".
	From string `json:"from,omitempty"`
}

// Backup lists the paths to copy before an apply.
type Backup struct {
	Execution
	Paths []string `json:"paths"`
}

// Resource is one resource, or one item of a looped one.
//
// The strings in Item and With are interpolated by the host stage. Lists of
// resources hold "id" for all items of a loop, or "id[N]" for one.
type Resource struct {
	Execution
	ID        string          `json:"id"`
	LoopIndex *int            `json:"loop_index,omitempty"`
	Type      string          `json:"type"`
	Origin    string          `json:"origin,omitempty"`
	Sensitive bool            `json:"sensitive,omitempty"`
	When      json.RawMessage `json:"when,omitempty"`
	Item      json.RawMessage `json:"item,omitempty"`
	With      json.RawMessage `json:"with"`
	DependsOn []string        `json:"depends_on,omitempty"`
	OnChange  []string        `json:"on_change,omitempty"`
	Notify    []string        `json:"notify,omitempty"`
	// Tags are for steps to read. Resolve has done the selecting.
	Tags []string `json:"tags,omitempty"`
	// RestartOn and ReloadOn are DependsOn for a service, which their changes also restart or reload.
	RestartOn []string `json:"restart_on,omitempty"`
	ReloadOn  []string `json:"reload_on,omitempty"`
	Retry     *Retry   `json:"retry,omitempty"`
	// Folder is the absolute path under which a jinja template may read other files.
	Folder string `json:"folder,omitempty"`

	// State is present for a resource that came from a state file.
	State *State `json:"state,omitempty"`
}

// State holds what only a state file can say. Its require and onchanges are
// the resource's DependsOn and OnChange.
type State struct {
	// Function is the module and function, such as "service.dead".
	Function string   `json:"function"`
	Watch    []string `json:"watch,omitempty"`
	OnFail   []string `json:"onfail,omitempty"`
	Prereq   []string `json:"prereq,omitempty"`
	Listen   []string `json:"listen,omitempty"`
	OnlyIf   []string `json:"onlyif,omitempty"`
	Unless   []string `json:"unless,omitempty"`
	// Order is "first", "last" or an integer.
	Order    string `json:"order,omitempty"`
	Retry    *Retry `json:"retry,omitempty"`
	FailHard bool   `json:"failhard,omitempty"`
}

// Retry says how often a failing resource is tried.
type Retry struct {
	// Attempts counts the first try too.
	Attempts        int `json:"attempts"`
	IntervalSeconds int `json:"interval_seconds"`
}

// Handler restarts or reloads a service, or runs a command, once, after the resources that notify it.
type Handler struct {
	Execution
	ID        string          `json:"id"`
	Service   string          `json:"service"`
	Action    string          `json:"action"`
	Sensitive bool            `json:"sensitive,omitempty"`
	Check     json.RawMessage `json:"check,omitempty"`
	Verify    json.RawMessage `json:"verify,omitempty"`
	// Command holds the fields of a command, in place of a Service. Its Action is "command".
	Command json.RawMessage `json:"command,omitempty"`
	Retry   *Retry          `json:"retry,omitempty"`
}

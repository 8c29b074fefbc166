package inventory

import "github.com/sinter/sinter/pkg/internal/syntax/value"

// File is the format of an inventory.
type File struct {
	Defaults Defaults         `field:"defaults" doc:"What holds for every host, unless a group or the host says otherwise."`
	Hosts    map[string]Host  `field:"hosts,required" doc:"The hosts that exist, by name."`
	Groups   map[string]Group `field:"groups" doc:"Sets of those hosts, by name."`
}

// Login says how to log in. What it leaves out comes from the OpenSSH configuration.
type Login struct {
	Port          int      `field:"port" range:"1,65535" doc:"SSH port."`
	User          string   `field:"user" doc:"SSH user."`
	KnownHosts    string   `field:"known_hosts" doc:"File of trusted host keys, relative to the inventory."`
	IdentityFiles []string `field:"identity_files" doc:"SSH private keys, relative to the inventory."`
}

// Defaults is what every host starts from.
type Defaults struct {
	Login
	Vars map[string]value.Value `field:"vars" doc:"Values for vars that recipes declare. Those of groups and hosts outrank them."`
}

// Host says how to reach one host.
type Host struct {
	Address string `field:"address" doc:"Host name, IP address or ~/.ssh/config alias. Defaults to the host's name."`
	Login
	Vars map[string]value.Value `field:"vars" doc:"Values for vars that recipes declare. They outrank those of groups."`
}

// Group is a set of hosts.
type Group struct {
	Hosts    []string               `field:"hosts" doc:"Names of hosts of this inventory."`
	Children []string               `field:"children" doc:"Groups whose hosts this one takes in. Their vars outrank its own."`
	Priority int                    `field:"priority" doc:"Where unrelated groups of a host set one var, the highest number wins. The default is 0."`
	Vars     map[string]value.Value `field:"vars" doc:"Values for vars that recipes declare."`
}

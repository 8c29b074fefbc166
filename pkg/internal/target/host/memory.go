package host

import (
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Memory is a host that exists only on the controller.
type Memory interface {
	// Entry returns what is at a path whose directories hold no link, and the bytes of a file.
	Entry(path string) (Entry, []byte)
	// Names lists a directory.
	Names(dir string) []string
	// Reply answers the request of a [Probe], if it understands it.
	Reply(shell.Request) (reply shell.Reply, understood bool)
}

// InMemory returns an Observer of m, as root sees it. The host runs systemd, and has no other account.
func InMemory(m Memory, f facts.Facts) *Observer {
	return &Observer{memory: m, state: newState(f, Identity{Home: "/root", Login: "root", Sudo: true}, true)}
}

// recall answers a query from memory.
func (o *Observer) recall(q *Query) {
	seen := &o.state.seen
	for _, asked := range q.probes {
		asked.probe.ask(o, asked.keys)
	}
	if seen.mounts = []string{}; seen.accounts == nil {
		seen.accounts = parseAccounts("root:x:0:0:root:/root:/bin/bash", "root:x:0:")
	}
	for _, name := range q.owners {
		seen.accounts.remoteUsers[name] = nil
	}
	for _, name := range q.groups {
		seen.accounts.remoteGroups[name] = nil
	}
	for len(q.paths) > 0 {
		g := o.state.gapsFor(q)
		for p := range g.entries {
			e, content := o.memory.Entry(p)
			e.content = content
			seen.entries[p] = &e
		}
		for dir := range g.listings {
			seen.listings[dir] = listing{names: o.memory.Names(dir)}
		}
	}
}

// Empty is the [Memory] of a host that holds nothing but the usual directories.
type Empty struct{}

var usualDirectories = map[string]bool{
	"/": true, "/etc": true, "/etc/systemd": true, "/etc/systemd/system": true, "/home": true, "/opt": true, "/root": true,
	"/run": true, "/srv": true, "/tmp": true, "/usr": true, "/usr/local": true, "/usr/local/bin": true,
	"/var": true, "/var/lib": true, "/var/log": true,
}

// Entry implements [Memory].
func (Empty) Entry(path string) (Entry, []byte) {
	if usualDirectories[path] {
		return Entry{Path: path, Type: Directory, Metadata: Metadata{Mode: 0o755}}, nil
	}
	return Entry{Path: path, Type: Absent}, nil
}

// Names implements [Memory].
func (Empty) Names(string) []string { return nil }

// Reply implements [Memory].
func (Empty) Reply(shell.Request) (shell.Reply, bool) { return shell.Reply{}, false }

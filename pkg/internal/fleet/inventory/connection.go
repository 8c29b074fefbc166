package inventory

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
)

// Request returns how to reach a host: what the command line gives, and what the inventory adds.
// It fails for a host that Ansible reaches in a way that Sinter cannot.
func (inv *Inventory) Request(host string, given sshconfig.Request) (sshconfig.Request, error) {
	if inv.ansible {
		return inv.ansibleRequest(host, given)
	}
	own, defaults := inv.ownRequest(host), inv.request(inv.file.Defaults.Login)
	if strings.Contains(own.Host, "@") {
		defaults.User = "" // the host's own user@address outranks it
	}
	return given.Over(own).Over(defaults), nil
}

// Address returns a host's address, else its name. It is empty if only Ansible could work it out.
func (inv *Inventory) Address(host string) string {
	address := inv.ownRequest(host).Host
	if inv.ansible {
		set, err := inv.connectionVar(host, addressVars)
		if err != nil {
			return ""
		}
		address = cmp.Or(set.text, host)
	}
	return BareAddress(address)
}

// BareAddress takes the user out of user@address, and an IPv6 address out of its brackets.
func BareAddress(address string) string {
	if address = address[strings.LastIndexByte(address, '@')+1:]; strings.Contains(address, ":") {
		return strings.Trim(address, "[]")
	}
	return address
}

func (inv *Inventory) ownRequest(name string) sshconfig.Request {
	host := inv.file.Hosts[name]
	request := inv.request(host.Login)
	request.Host = cmp.Or(host.Address, name)
	return request
}

func (inv *Inventory) request(login Login) sshconfig.Request {
	request := sshconfig.Request{Port: login.Port, User: login.User, KnownHosts: inv.locate(login.KnownHosts)}
	for _, path := range login.IdentityFiles {
		request.IdentityFiles = append(request.IdentityFiles, inv.locate(path))
	}
	return request
}

func (inv *Inventory) locate(path string) string {
	if path == "" || path[0] == '~' || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(inv.source.Name()), path)
}

func checkUser(user string) error { return sshconfig.Request{Host: "any", User: user}.Check() }

package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Ansible has two names for most settings. Of each list the first that is set wins, as in its ssh plugin.
var (
	addressVars = []string{"ansible_ssh_host", "ansible_host"}
	portVars    = []string{"ansible_ssh_port", "ansible_port"}
	userVars    = []string{"ansible_ssh_user", "ansible_user"}
	keyVars     = []string{"ansible_ssh_private_key_file", "ansible_private_key_file"}
)

var (
	// sshPlugins are the connection types that log in to an SSH server and run a shell there.
	sshPlugins = []string{"ssh", "smart", "paramiko", "paramiko_ssh", "libssh"}
	// optionVars hold further arguments for ssh, and reroutes matches those that decide which machine or account it reaches.
	optionVars = []string{"ansible_ssh_args", "ansible_ssh_common_args", "ansible_ssh_extra_args"}
	reroutes   = lazy.Regexp(`(?:^|\s)(-[JFpl])|(?:^|[\s'"]|-o)((?i:ProxyJump|ProxyCommand|HostName|Port|User))[\s=]+['"]?(\S*)`)
)

// connectionVar is a var that says how to reach a host. Its text is empty if it is not set.
type connectionVar struct{ name, text string }

// connectionVar returns the first of the named vars that the host has. No error repeats a value.
func (inv *Inventory) connectionVar(host string, names []string) (connectionVar, error) {
	for _, name := range names {
		s, _ := inv.lookup(host, name) // Ansible's groups are ranked, so they never disagree
		switch {
		case s == nil || s.Value.Kind == value.Null:
			continue
		case holds(s.Value, vaultTag):
			return connectionVar{}, fmt.Errorf("its %s is encrypted with Ansible Vault, which Sinter does not read", name)
		case isTemplated(s.Value):
			return connectionVar{}, fmt.Errorf("its %s is a Jinja template, which only Ansible would render", name)
		}
		v := withoutUnsafeTags(s.Value)
		if !v.IsScalar() {
			return connectionVar{}, fmt.Errorf("its %s is %s, not text", name, v.Kind)
		}
		return connectionVar{name, v.Text}, nil
	}
	return connectionVar{}, nil
}

func (inv *Inventory) ansibleRequest(host string, given sshconfig.Request) (sshconfig.Request, error) {
	request, err := given, inv.checkRoute(host)
	if err == nil {
		request, err = inv.ansibleLogin(host, given)
	}
	if err != nil {
		return request, &UnreachableError{Host: host, Cause: err}
	}
	return request, nil
}

// UnreachableError says why Sinter cannot reach a host in the way that Ansible does.
type UnreachableError struct {
	Host  string
	Cause error
}

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("cannot reach the host %s as the inventory describes it: %v (change that, or leave the host out with --limit '!%[1]s')", e.Host, e.Cause)
}

func (inv *Inventory) checkRoute(host string) error {
	plugin, err := inv.connectionVar(host, []string{"ansible_connection"})
	if err != nil {
		return err
	}
	if plugin.text != "" && !slices.Contains(sshPlugins, plugin.text[strings.LastIndexByte(plugin.text, '.')+1:]) {
		return fmt.Errorf("its ansible_connection is %q, and Sinter reaches an inventory's hosts only over SSH", plugin.text)
	}
	for _, name := range optionVars {
		options, err := inv.connectionVar(host, []string{name})
		if err != nil {
			return err
		}
		for _, found := range reroutes().FindAllStringSubmatch(options.text, -1) {
			if !strings.EqualFold(strings.Trim(found[3], `'"`), "none") {
				return fmt.Errorf("its %s has %s, which Sinter takes only from ~/.ssh/config", name, found[1]+found[2])
			}
		}
	}
	return nil
}

// ansibleLogin fills the gaps of a request. What the command line gives need not be readable in the inventory.
func (inv *Inventory) ansibleLogin(host string, r sshconfig.Request) (sshconfig.Request, error) {
	address, err := inv.connectionVar(host, addressVars)
	if err != nil {
		return r, err
	}
	if address.name != "" && address.text == "" {
		return r, errors.New("its " + address.name + " is empty")
	}
	r.Host = cmp.Or(address.text, host)
	if r.Port == 0 {
		port, err := inv.connectionVar(host, portVars)
		if err != nil {
			return r, err
		}
		if r.Port, _ = strconv.Atoi(port.text); port.name != "" && (r.Port < 1 || r.Port > 65535) {
			return r, fmt.Errorf("its %s is not a number from 1 to 65535", port.name)
		}
	}
	if r.User == "" {
		user, err := inv.connectionVar(host, userVars)
		if err != nil {
			return r, err
		}
		r.User = user.text
	}
	if len(r.IdentityFiles) == 0 {
		key, err := inv.connectionVar(host, keyVars)
		if err != nil {
			return r, err
		}
		if key.text != "" {
			// Ansible takes a relative path from the working directory, not from the inventory.
			r.IdentityFiles = []string{key.text}
		}
	}
	return r, r.Check()
}

package sshconfig

import (
	"context"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// maxHops bounds a chain of jump hosts, and so ends a loop of them.
const maxHops = 16

// Client resolves requests through the installed OpenSSH client. It is safe for concurrent use.
type Client struct {
	program    string
	allowProxy bool
	// hops holds the answers about jump hosts, which a whole fleet may share.
	hops sync.Map // string → func() (answer, error)
}

// Find returns a Client, or nil if there is no ssh on PATH.
func Find(allowProxy bool) *Client {
	program, err := exec.LookPath("ssh")
	if err != nil {
		return nil
	}
	return &Client{program: program, allowProxy: allowProxy}
}

// Resolve returns the settings that ssh would use for r. A nil Client gives the [Defaults].
func (c *Client) Resolve(ctx context.Context, r Request) (*stream.SSH, error) {
	if c == nil {
		return Defaults(r)
	}
	if err := r.Check(); err != nil {
		return nil, err
	}
	r = r.split()
	settings, err := c.resolve(ctx, r)
	if err != nil {
		return nil, exit.Errorf(stream.ClassConnect, "%w", err)
	}
	return settings, nil
}

func (c *Client) resolve(ctx context.Context, r Request) (*stream.SSH, error) {
	a, err := query(ctx, c.program, r)
	if err != nil {
		return nil, err
	}
	if !c.allowProxy && (a.proxyJump != "" || a.ProxyCommand != "") {
		setting := "ProxyJump"
		if a.proxyJump == "" {
			setting = "ProxyCommand"
		}
		return nil, fmt.Errorf("cannot connect to %s: its OpenSSH configuration has a %s (give --allow-proxy to follow it)", r.Host, setting)
	}
	settings, err := r.settle(a.SSH)
	if err != nil {
		return nil, err
	}
	settings.Jump, err = c.jump(ctx, r, a.proxyJump, 1)
	return settings, err
}

// jump resolves the last hop of chain, and through it those before. As with
// ssh, only the first hop of a chain follows a proxy setting of its own.
func (c *Client) jump(ctx context.Context, origin Request, chain string, depth int) (*stream.SSH, error) {
	if chain == "" {
		return nil, nil
	}
	if depth > maxHops {
		return nil, fmt.Errorf("cannot connect to %s: more than %d jump hosts lead to it (look for a ProxyJump that applies to the jump host itself)", origin.Host, maxHops)
	}
	comma := strings.LastIndexByte(chain, ',')
	before, last := chain[:max(comma, 0)], chain[comma+1:]
	hop, err := parseHop(last)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: its ProxyJump is wrong: %w", origin.Host, err)
	}
	ask, _ := c.hops.LoadOrStore(last, sync.OnceValues(func() (answer, error) { return query(ctx, c.program, hop) }))
	a, err := ask.(func() (answer, error))()
	if err != nil {
		return nil, err
	}
	if before != "" {
		a.proxyJump, a.ProxyCommand = before, ""
	}

	// The chosen known_hosts is the authority for every hop, and the chosen keys are offered to each.
	hop.KnownHosts = origin.KnownHosts
	a.IdentityFiles = slices.Concat(origin.IdentityFiles, a.IdentityFiles)
	settings, err := hop.settle(a.SSH)
	if err != nil {
		return nil, err
	}
	settings.Jump, err = c.jump(ctx, origin, a.proxyJump, depth+1)
	return settings, err
}

// parseHop reads [user@]host[:port], or the same after ssh://.
func parseHop(text string) (Request, error) {
	u, err := url.Parse("ssh://" + strings.TrimPrefix(text, "ssh://"))
	if err != nil {
		return Request{}, fmt.Errorf("%q is not [user@]host[:port]", text)
	}
	hop := Request{Host: u.Hostname(), User: u.User.Username()}
	hop.Port, _ = strconv.Atoi(u.Port())
	return hop, hop.Check()
}

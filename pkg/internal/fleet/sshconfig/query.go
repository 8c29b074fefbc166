package sshconfig

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/stream"
)

// queryTimeout bounds ssh -G, which may run a Match exec command or ask DNS.
const queryTimeout = 30 * time.Second

// answer is what ssh -G said about one host.
type answer struct {
	stream.SSH
	proxyJump string
}

// query has the OpenSSH client evaluate its configuration. The user and port
// go along because Match blocks and tokens depend on them.
func query(ctx context.Context, program string, r Request) (answer, error) {
	args := []string{"-G"}
	if r.User != "" {
		args = append(args, "-l", r.User)
	}
	if r.Port != 0 {
		args = append(args, "-p", strconv.Itoa(r.Port))
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, append(args, "--", r.Host)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	// A Match exec command may leave a daemon behind that holds the pipes.
	cmd.WaitDelay = time.Second

	var a answer
	err := cmd.Run()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		a, err = parse(stdout.String(), r.Host)
	case ctx.Err() != nil:
		err = fmt.Errorf("no answer in %v", queryTimeout)
	case stderr.Len() > 0:
		err = errors.New(complaint(stderr.String()))
	}
	if err != nil {
		return a, fmt.Errorf("cannot read the OpenSSH configuration of %s: ssh -G: %w (correct it, or give --no-ssh-config)", r.Host, err)
	}
	return a, nil
}

// complaint puts what ssh printed on one line, less its remark on having no terminal.
func complaint(stderr string) string {
	var lines []string
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "Pseudo-terminal") && len(lines) < 3 {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return cmp.Or(strings.Join(lines, "; "), "it failed")
}

func parse(output, alias string) (answer, error) {
	var a answer
	for line := range strings.Lines(output) {
		switch key, text, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " "); key {
		case "hostname":
			a.Address = text
		case "port":
			a.Port, _ = strconv.Atoi(text)
		case "user":
			a.User = text
		case "identityfile":
			if text != "none" {
				a.IdentityFiles = append(a.IdentityFiles, text)
			}
		case "identitiesonly":
			a.IdentitiesOnly = text == "yes"
		case "identityagent":
			a.IdentityAgent = text
		case "hostkeyalias":
			a.HostKeyAlias = text
		case "userknownhostsfile":
			a.KnownHosts = firstFile(text)
		case "proxyjump":
			a.proxyJump = unlessNone(text)
		case "proxycommand":
			a.ProxyCommand = unlessNone(text)
		}
	}
	if a.Address == "" || a.Port == 0 {
		return a, errors.New("it printed no host name and port")
	}
	// ssh prints "none" or nothing for no file. Then no key is trusted.
	a.KnownHosts = cmp.Or(unlessNone(a.KnownHosts), os.DevNull)
	return a, a.expand(alias)
}

func unlessNone(text string) string {
	if text == "none" {
		return ""
	}
	return text
}

// nextFile finds the start of a second path in a list that ssh joined by spaces, unquoted.
var nextFile = regexp.MustCompile(` [/~]`)

func firstFile(list string) string { return nextFile.Split(list, 2)[0] }

var token = regexp.MustCompile(`%.|\$\{[^}]*\}`)

// expand fills in the tokens of ssh_config(5) that ssh -G leaves as they are.
func (a *answer) expand(alias string) error {
	fill := func(text string, environment bool) string {
		return token.ReplaceAllStringFunc(text, func(t string) string {
			switch {
			case t[0] == '%':
				return a.token(t, alias)
			case environment:
				return os.Getenv(t[2 : len(t)-1])
			}
			return t
		})
	}
	for i, path := range a.IdentityFiles {
		a.IdentityFiles[i] = fill(path, true)
	}
	a.ProxyCommand, a.proxyJump = fill(a.ProxyCommand, false), fill(a.proxyJump, false)

	if name, ok := strings.CutPrefix(a.IdentityAgent, "$"); ok {
		a.IdentityAgent = cmp.Or(os.Getenv(name), "none")
	}
	var err error
	switch a.IdentityAgent {
	case "", "none":
	case "SSH_AUTH_SOCK":
		a.IdentityAgent = ""
	default:
		a.IdentityAgent, err = absolute(a.IdentityAgent)
	}
	return err
}

func (a *answer) token(t, alias string) string {
	local, _ := os.Hostname()
	switch t[1] {
	case '%':
		return "%"
	case 'C':
		sum := sha1.Sum([]byte(local + a.Address + strconv.Itoa(a.Port) + a.User))
		return hex.EncodeToString(sum[:])
	case 'd':
		dir, _ := home("")
		return dir
	case 'h':
		return a.Address
	case 'i':
		return strconv.Itoa(os.Getuid())
	case 'k':
		return cmp.Or(a.HostKeyAlias, alias)
	case 'L':
		short, _, _ := strings.Cut(local, ".")
		return short
	case 'l':
		return local
	case 'n':
		return alias
	case 'p':
		return strconv.Itoa(a.Port)
	case 'r':
		return a.User
	case 'u':
		if me, err := user.Current(); err == nil {
			return me.Username
		}
	}
	return t
}

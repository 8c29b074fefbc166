package sshconfig

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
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
	case errors.Is(err, syscall.EMFILE):
		return a, fmt.Errorf("cannot read the OpenSSH configuration of %s: this process may open no more files (raise ulimit -n)", r.Host)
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
	var userFiles, globalFiles []string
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
		case "certificatefile":
			if text != "none" {
				a.CertificateFiles = append(a.CertificateFiles, text)
			}
		case "userknownhostsfile":
			userFiles = splitFiles(text)
		case "globalknownhostsfile":
			globalFiles = splitFiles(text)
		case "revokedhostkeys":
			a.RevokedHostKeys = unlessNone(text)
		case "proxyjump":
			a.proxyJump = unlessNone(text)
		case "proxycommand":
			a.ProxyCommand = unlessNone(text)
		}
	}
	if a.Address == "" || a.Port == 0 {
		return a, errors.New("it printed no host name and port")
	}
	if userFiles == nil {
		userFiles = []string{os.DevNull} // no key is trusted
	}
	a.KnownHosts, a.OtherKnownHosts = userFiles[0], slices.Concat(userFiles[1:], globalFiles)
	return a, a.expand(alias)
}

func unlessNone(text string) string {
	if text == "none" {
		return ""
	}
	return text
}

// splitFiles takes apart a list that ssh joined by spaces, unquoted. A word that
// does not start with / or ~ continues the path before it, unless it names a file itself.
func splitFiles(list string) []string {
	if unlessNone(list) == "" {
		return nil
	}
	var files []string
	for word := range strings.SplitSeq(list, " ") {
		if last := len(files) - 1; last >= 0 && !strings.HasPrefix(word, "/") && !strings.HasPrefix(word, "~") && (!exists(word) || exists(files[last]+" "+word)) {
			files[last] += " " + word
		} else {
			files = append(files, word)
		}
	}
	return files
}

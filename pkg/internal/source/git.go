package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

// maxFindTime bounds asking a repository for its branches and tags.
const maxFindTime = 2 * time.Minute

var commitID = lazy.Regexp(`^(?i:[0-9a-f]{40}|[0-9a-f]{64})$`)

// IsCommit reports whether a ref is a full commit id, which names the same files for ever.
func IsCommit(ref string) bool { return commitID().MatchString(ref) }

// IsLocalRepository reports whether git takes an address for a path: it has no colon before its first slash.
func IsLocalRepository(address string) bool {
	first, _, _ := strings.Cut(address, "/")
	return !strings.Contains(first, ":")
}

// remote is the address of a repository.
type remote string

// find returns the commit that a branch or a tag names now.
func (r remote) find(ctx context.Context, ref string) (string, error) {
	ctx, stop := context.WithTimeoutCause(ctx, maxFindTime, fmt.Errorf("the repository did not answer within %v", maxFindTime))
	defer stop()
	ref = cmp.Or(ref, "HEAD")
	var listed strings.Builder
	if err := r.git(ctx, "", &listed, "ls-remote", "--", r.address(), ref, ref+"^{}"); err != nil {
		return "", err
	}
	ids := map[string]string{}
	for line := range strings.Lines(listed.String()) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); IsCommit(id) {
			ids[name] = id
		}
	}
	commit := func(name string) string { return cmp.Or(ids[name+"^{}"], ids[name]) }
	tag, branch := commit("refs/tags/"+ref), commit("refs/heads/"+ref)
	switch found := cmp.Or(commit(ref), tag, branch); {
	case tag != "" && branch != "" && tag != branch:
		return "", fmt.Errorf("%q is both a tag and a branch (write refs/tags/ or refs/heads/ before it)", ref)
	case found == "":
		return "", fmt.Errorf("it has no branch or tag %q (check ref; a commit needs its full id)", ref)
	default:
		return found, nil
	}
}

// export returns the path in the cache of an archive of a commit.
func (r remote) export(ctx context.Context, commit string) (string, error) {
	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
	return cached(ctx, "git-"+commit+".tar", exists, func(archive *os.File) error {
		ctx, stop := context.WithTimeoutCause(ctx, maxFetchTime, errTooSlow)
		defer stop()
		dir := strings.TrimSuffix(archive.Name(), partSuffix) + workSuffix
		format := map[int]string{40: "sha1", 64: "sha256"}[len(commit)]
		if err := r.git(ctx, dir, nil, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
			return err
		}
		fetch := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
		if err := r.git(ctx, dir, nil, append(fetch, "--depth=1", "--", r.address(), commit)...); err != nil {
			// Old and dumb servers give out only whole branches.
			if r.git(ctx, dir, nil, append(fetch, "--", r.address(), "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")...) != nil {
				return err
			}
		}
		if r.git(ctx, dir, nil, "cat-file", "-e", commit+"^{commit}") != nil {
			return errors.New("the repository has no such commit (push it, or plan again if its branch was rewritten)")
		}
		return r.git(ctx, dir, archive, "archive", "--format=tar", commit)
	})
}

// credentials returns the user and password in an HTTP address.
func (r remote) credentials() *url.Userinfo {
	if u, err := url.Parse(string(r)); err == nil && strings.HasPrefix(u.Scheme, "http") {
		if _, has := u.User.Password(); has {
			return u.User
		}
	}
	return nil
}

// address is what git is given. A password goes to it in the environment, where no other account can read it.
func (r remote) address() string {
	if r.credentials() == nil {
		return string(r)
	}
	scheme, _, rest := userInfo(string(r))
	return scheme + rest
}

// repositoryVariables would point git at the repository whose hook is running Sinter.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_SHALLOW_FILE",
}

// git runs the controller's git, with the user's credentials, in the bare repository dir if one is named.
func (r remote) git(ctx context.Context, dir string, stdout io.Writer, args ...string) error {
	env := slices.DeleteFunc(os.Environ(), func(assignment string) bool {
		name, _, _ := strings.Cut(assignment, "=")
		return slices.Contains(repositoryVariables, name)
	})
	if env = append(env, "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"); dir != "" {
		env = append(env, "GIT_DIR="+dir)
	}
	// A commit gives the same bytes on every controller, and leaves nothing running.
	settings := []string{
		"core.autocrlf=false", "core.eol=lf", "core.attributesFile=" + os.DevNull, "tar.umask=022", "gc.auto=0", "maintenance.auto=false",
		"http.lowSpeedLimit=1", "http.lowSpeedTime=" + strconv.Itoa(max(1, int(maxSilence.Seconds()))),
	}
	if user := r.credentials(); user != nil {
		password, _ := user.Password()
		env = append(env, "SINTER_GIT_USER="+user.Username(), "SINTER_GIT_PASSWORD="+password)
		settings = append(settings, "credential.helper=", `credential.helper=!printf 'username=%s\npassword=%s\n' "$SINTER_GIT_USER" "$SINTER_GIT_PASSWORD"; :`)
	}
	var options []string
	for _, setting := range settings {
		options = append(options, "-c", setting)
	}
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = env, stdout, &said, time.Second
	// With no terminal, ssh cannot ask a question in the middle of a report. The new session also holds all of git's helpers.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // ssh may leave a shared connection open
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("the controller has no git (install it)")
	case ctx.Err() != nil:
		return context.Cause(ctx)
	default:
		return fmt.Errorf("git %s: %.500s", args[0], cmp.Or(r.complaint(said.String()), err.Error()))
	}
}

// complaint returns the first paragraph of what git said, on one line. The rest is general advice.
func (r remote) complaint(said string) string {
	if _, info, _ := userInfo(string(r)); HasPassword(string(r)) {
		said = strings.ReplaceAll(said, info+"@", "")
	}
	first, _, _ := strings.Cut(strings.TrimSpace(said), "\n\n")
	return strings.Join(strings.Fields(strings.ReplaceAll(first, "fatal: ", "")), " ")
}

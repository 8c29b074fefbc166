package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/sinter/sinter/pkg/internal/process/version"
	"github.com/sinter/sinter/pkg/stream"
)

// timeouts bounds the waits on a connection.
type timeouts struct {
	// reach is for opening the way to a host, and login for all that follows up to a command.
	reach, login time.Duration
	// agent is for an agent's list of keys.
	agent time.Duration
	// silence is how long a host may leave keepalives unanswered.
	silence time.Duration
}

var defaultTimeouts = timeouts{reach: 15 * time.Second, login: 30 * time.Second, agent: 3 * time.Second, silence: 40 * time.Second}

// keepalive is a request that no server grants and every one answers.
const keepalive = "keepalive@openssh.com"

// remote is a login on one host.
type remote struct {
	client *ssh.Client
	link   *link
	// loginKeys are those that the server accepted.
	loginKeys []ssh.PublicKey
	timeouts
}

func endpoint(s *stream.SSH) string { return net.JoinHostPort(s.Address, strconv.Itoa(s.Port)) }

func connect(ctx context.Context, s *stream.SSH, p timeouts) (*remote, error) {
	known, err := readTrust(s)
	if err != nil {
		return nil, err
	}
	keys := findKeys(s, p.agent)
	defer keys.close()
	defer takeTurn(s)()

	account := s.User + "@" + endpoint(s)
	for {
		way, err := reach(ctx, s, p)
		if err != nil {
			return nil, err
		}
		stop := context.AfterFunc(ctx, func() { way.fail(context.Cause(ctx)) })
		_, filesFirst := tryFilesFirst.Load(account)
		keys.allowSigning(p.login)
		r, err := logIn(way, s, known, keys.inOrder(filesFirst), p)
		if err == nil {
			return r, nil
		}
		stop()
		if filesFirst || !tooManyKeys(err) && !agentRefused(err) || len(keys.others) == 0 || len(keys.files) == 0 {
			return nil, explainLogin(err, way, keys)
		}
		tryFilesFirst.Store(account, true)
	}
}

// tryFilesFirst holds the accounts whose login ended on the agent's keys before
// the identity files had their turn. Servers ban a client that keeps doing that.
var tryFilesFirst sync.Map

func logIn(way *link, s *stream.SSH, known *trust, keys []ssh.Signer, p timeouts) (*remote, error) {
	defer way.failAfter(p.login, "the SSH login did not finish within %v (check that sshd listens on this port, and that the host is not overloaded)").Stop()
	// These leave out SHA-1 key exchange, and lead with the cheapest: ML-KEM or X25519, and AES-GCM.
	algorithms := ssh.SupportedAlgorithms()
	var accepted []ssh.PublicKey
	conn, channels, requests, err := ssh.NewClientConn(way, endpoint(s), &ssh.ClientConfig{
		Config:            ssh.Config{KeyExchanges: algorithms.KeyExchanges, Ciphers: algorithms.Ciphers, MACs: algorithms.MACs},
		ClientVersion:     "SSH-2.0-Sinter_" + strings.ReplaceAll(version.Number, "-", "_"),
		User:              s.User,
		Auth:              []ssh.AuthMethod{ssh.PublicKeys(watchSigners(keys, &accepted)...)},
		AuthCallback:      requireKeyLogin,
		HostKeyAlgorithms: known.algorithms(),
		HostKeyCallback:   func(_ string, _ net.Addr, key ssh.PublicKey) error { return known.check(key) },
	})
	if err != nil {
		return nil, err
	}
	go way.watch(p.silence, func() { conn.SendRequest(keepalive, true, nil) })
	return &remote{client: ssh.NewClient(conn, channels, requests), link: way, loginKeys: accepted, timeouts: p}, nil
}

// requireKeyLogin ends a login that no key can finish, and says what the server wants in its place.
func requireKeyLogin(login *ssh.ClientAuthContext) (ssh.AuthMethod, error) {
	switch wanted := strings.Join(login.AllowedMethods, " or "); {
	case wanted == "", slices.Contains(login.AllowedMethods, "publickey"):
		return nil, nil
	case len(login.PartialSuccessMethods) > 0:
		return nil, LoginRefused.errorf("the server accepted a key, and then asked for %s as well, which Sinter cannot give (let this user in by key alone: see AuthenticationMethods in its sshd_config)", wanted)
	default:
		return nil, LoginRefused.errorf("the server allows only %s logins, and Sinter logs in by key (set PubkeyAuthentication yes in its sshd_config, and check AuthenticationMethods)", wanted)
	}
}

// The library gives these failures no type of their own.
func tooManyKeys(err error) bool {
	return strings.Contains(strings.ToLower(err.Error()), "too many authentication failures")
}

func agentRefused(err error) bool { return strings.Contains(err.Error(), "agent: ") }

func noKeyAccepted(err error) bool { return strings.Contains(err.Error(), "unable to authenticate") }

func explainLogin(err error, way *link, keys *keys) error {
	if refusal, ok := errors.AsType[faultError](err); ok {
		return refusal
	}
	if mismatch, ok := errors.AsType[*ssh.AlgorithmNegotiationError](err); ok {
		return fmt.Errorf("the server offers no %s that Sinter has, only %s (enable a current one in its sshd_config)", mismatch.What, strings.Join(mismatch.RequestedAlgorithms, ", "))
	}
	switch cause := way.cause(); {
	case tooManyKeys(err):
		return LoginRefused.errorf("the server hung up after too many keys, of %s (name the right key with --identity)", keys)
	case agentRefused(err):
		return LoginRefused.errorf("the agent did not sign with a key that the server accepts (confirm its use, plug in its token, or add it again with ssh-add)")
	case noKeyAccepted(err):
		return LoginRefused.errorf("authentication failed with %s (check the user, and name a key that it may log in with by --identity; Sinter uses no login passwords)", keys)
	case errors.Is(cause, io.EOF), errors.Is(cause, syscall.ECONNRESET), errors.Is(cause, syscall.EPIPE):
		return fmt.Errorf("the connection closed during the login%s (check that sshd listens on this port, and see its log)", way.proxyError())
	case !errors.Is(cause, net.ErrClosed):
		return cause
	}
	return fmt.Errorf("%w (see whether ssh can log in there)", err)
}

// logins holds a semaphore for each server that is dialled directly.
var logins sync.Map

// takeTurn keeps a parallel run's logins on a jump host below the 10 at which
// sshd, by default, starts to drop them. It returns the end of the turn.
func takeTurn(s *stream.SSH) func() {
	if s.Jump != nil || s.ProxyCommand != "" {
		return func() {}
	}
	stored, _ := logins.LoadOrStore(endpoint(s), make(chan struct{}, 8))
	turns := stored.(chan struct{})
	turns <- struct{}{}
	return func() { <-turns }
}

// Close drops the connection without a goodbye, which would cost a round trip.
func (r *remote) Close() error { return r.link.Close() }

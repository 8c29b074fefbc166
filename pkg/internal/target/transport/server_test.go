package transport

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"golang.org/x/crypto/ssh"

	"github.com/sinter/sinter/pkg/stream"
)

// server is an SSH server in this process, for tests that need no root or
// cannot wait for the real timeouts. Those in e2e run against OpenSSH.
type server struct {
	settings stream.SSH
	// silent makes it swallow all that it would send, like a dead link.
	silent atomic.Bool
	conns  chan net.Conn
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newKey() (ed25519.PrivateKey, ssh.Signer) {
	_, key, _ := ed25519.GenerateKey(nil)
	return key, must(ssh.NewSignerFromKey(key))
}

func keyText(s ssh.Signer) string { return string(ssh.MarshalAuthorizedKey(s.PublicKey())) }

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func startServer(t *testing.T) *server {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	port := listener.Addr().(*net.TCPAddr).Port
	_, hostKey := newKey()
	private, user := newKey()
	s := &server{conns: make(chan net.Conn, 8), settings: stream.SSH{
		Address: "127.0.0.1", Port: port, User: "test", IdentityAgent: "none",
		KnownHosts:    write(t, fmt.Sprintf("[127.0.0.1]:%d %s", port, keyText(hostKey))),
		IdentityFiles: []string{write(t, string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(private, "")))))},
	}}
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if !sameKey(key, user.PublicKey()) {
			return nil, errors.New("another key")
		}
		return nil, nil
	}}
	config.AddHostKey(hostKey)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			s.conns <- conn
			go serve(silenceable{conn, &s.silent}, config)
		}
	}()
	return s
}

type silenceable struct {
	net.Conn
	silent *atomic.Bool
}

func (m silenceable) Write(p []byte) (int, error) {
	if m.silent.Load() {
		return len(p), nil
	}
	return m.Conn.Write(p)
}

func serve(conn net.Conn, config *ssh.ServerConfig) {
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for offer := range channels {
		if channel, requests, err := offer.Accept(); err == nil {
			go runCommand(channel, requests)
		}
	}
}

func runCommand(channel ssh.Channel, requests <-chan *ssh.Request) {
	defer channel.Close()
	var asked struct{ Command string }
	if request := <-requests; request == nil || ssh.Unmarshal(request.Payload, &asked) != nil {
		return
	}
	cmd := exec.Command("/bin/sh", "-c", asked.Command)
	cmd.Stdout, cmd.Stderr = channel, channel.Stderr()
	stdin := must(cmd.StdinPipe())
	go func() {
		io.Copy(stdin, channel)
		stdin.Close()
	}()
	cmd.Run()
	channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Code uint32 }{uint32(cmd.ProcessState.ExitCode())}))
}

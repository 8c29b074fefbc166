package transport

import (
	"encoding/pem"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got error %v, want one with %q", err, text)
		}
	}
}

func TestASilentServerIsGivenUpOn(t *testing.T) {
	s, p := startServer(t), defaultTimeouts
	s.silent.Store(true)
	p.login = 50 * time.Millisecond
	_, err := connect(t.Context(), &s.settings, p)
	wantError(t, err, "did not finish within 50ms")
	if faultOf(err) != Silent {
		t.Errorf("the fault is %q", faultOf(err))
	}
}

func TestKeepalivesTellAQuietCommandFromADeadLink(t *testing.T) {
	t.Parallel()
	s, p := startServer(t), defaultTimeouts
	p.silence = time.Second
	conn := must(connect(t.Context(), &s.settings, p))
	process := must(conn.Start("sleep 2; echo; cat"))
	if _, err := process.Stdout.Read(make([]byte, 1)); err != nil {
		t.Fatalf("a quiet command lost its link: %v", err)
	}
	s.silent.Store(true)
	_, err := io.ReadAll(process.Stdout)
	wantError(t, err, "has not answered")
	wantError(t, process.Wait(), "has not answered")
}

func TestACutLinkIsNotTheEndOfOutput(t *testing.T) {
	s := startServer(t)
	process := must(must(Dial(t.Context(), &s.settings)).Start("echo; cat"))
	must(process.Stdout.Read(make([]byte, 1)))
	(<-s.conns).Close()
	_, err := io.ReadAll(process.Stdout)
	wantError(t, err, "connection closed")
}

func TestFailuresToConnectSayWhy(t *testing.T) {
	private, _ := newKey()
	locked := write(t, string(pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte("passphrase"))))))
	for _, c := range []struct {
		says  string
		fault Fault
		spoil func(*stream.SSH)
	}{
		{"has a passphrase, so it works only after ssh-add", LoginRefused, func(s *stream.SSH) { s.IdentityFiles = []string{locked} }},
		{"is not an Ed25519, ECDSA or RSA private key", LoginRefused, func(s *stream.SSH) { s.IdentityFiles = []string{write(t, "text")} }},
		{"no such file", LoginRefused, func(s *stream.SSH) { s.IdentityFiles = []string{locked + "-missing"} }},
		{"is unknown", Untrusted, func(s *stream.SSH) { s.KnownHosts = locked + "-missing" }},
		{"cannot read the known hosts", Untrusted, func(s *stream.SSH) { s.KnownHosts = t.TempDir() }},
		{"ProxyCommand said: no route", LoginBroken, func(s *stream.SSH) { s.ProxyCommand = "echo no route >&2" }},
	} {
		settings := startServer(t).settings
		c.spoil(&settings)
		var fault Fault
		_, err := Dial(NoteFault(t.Context(), &fault), &settings)
		if fault != c.fault {
			t.Errorf("%v has the fault %q", err, fault)
		}
		wantError(t, err, c.says, "cannot connect to test@127.0.0.1:")
		if err != nil && exit.Failure(err, stream.ClassSchema).Class != stream.ClassConnect {
			t.Errorf("%v is not of class connect", err)
		}
	}
}

func listenForAgent(t *testing.T) net.Listener {
	listener := must(net.Listen("unix", filepath.Join(t.TempDir(), "a")))
	t.Cleanup(func() { listener.Close() })
	return listener
}

func TestAHungAgentIsPassedOver(t *testing.T) {
	s, p := startServer(t), defaultTimeouts
	s.settings.IdentityAgent, p.agent = listenForAgent(t).Addr().String(), 50*time.Millisecond
	conn, err := connect(t.Context(), &s.settings, p)
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
}

func TestKeyOrder(t *testing.T) {
	ring, listener, names := agent.NewKeyring(), listenForAgent(t), map[string]string{}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go agent.ServeAgent(ring, conn)
		}
	}()
	add := func(name string, toAgent bool) string {
		private, signer := newKey()
		names[keyText(signer)] = name
		if toAgent {
			ring.Add(agent.AddedKey{PrivateKey: private})
		}
		return write(t, string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(private, "")))))
	}
	add("other", true)
	settings := stream.SSH{IdentityAgent: listener.Addr().String(), IdentityFiles: []string{add("file", false), add("both", true)}}
	want := func(order ...string) {
		t.Helper()
		keys := findKeys(&settings, time.Minute)
		defer keys.close()
		var got []string
		for _, signer := range keys.inOrder(false) {
			got = append(got, names[keyText(signer)])
		}
		if got = slices.Compact(got); !slices.Equal(got, order) {
			t.Errorf("offered %v, want %v", got, order)
		}
	}
	want("both", "other", "file")
	for range 20 {
		add("other", true)
	}
	want("both", "other", "file")
	settings.IdentitiesOnly = true
	want("both", "file")
	settings.IdentityAgent = "none"
	want("file", "both")
}

package shell

import (
	"bufio"
	"bytes"
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/transport"
)

func FuzzAQuotedValueComesBackFromRealShells(f *testing.F) {
	for _, seed := range []string{"", "'", `'\''`, "a\nb\n", "$(echo x) `echo x` $HOME", `\`, "* ? [a] ~ !! #", "-n", "\x01\x7f\x81\x88\xff", "é\t \r"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "\x00") {
			return
		}
		for _, shell := range []string{"dash", "bash"} {
			cmd := exec.Command(shell, "-c", "mark=M\n"+serveScript+`echo_back() { printf '%s:%s' $# "$1"; }; serve`)
			cmd.Env, cmd.Stdin = []string{"LC_ALL=C"}, strings.NewReader("M 0 echo_back "+quote(text)+"\n")
			if out, err := cmd.Output(); err != nil || string(out) != "1:"+text+"\nM =0\n" {
				t.Errorf("%s turns %q into %q, %v", shell, text, out, err)
			}
		}
	})
}

func FuzzAReplyIsReadWithinItsLimit(f *testing.F) {
	for _, seed := range []string{"\nM =0\n", "a\nM part\nb\n\nM =77\n", "M =x\n", "xM =0\n", "\nM ", strings.Repeat("\nM p\n", 99), strings.Repeat("x", 5000)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 1000
		reply, err := readReply(bufio.NewReaderSize(bytes.NewReader(data), 16), "M", limit, nil)
		if err != nil {
			return
		}
		held := 0
		for _, part := range reply.Parts {
			if held += len(part.Label) + len(part.Data); !bytes.Contains(data, part.Data) {
				t.Errorf("%q is not in the reply", part.Data)
			}
		}
		if held > limit || !bytes.Contains(append([]byte("\n"), data...), []byte("\nM =")) {
			t.Errorf("a reply of %d bytes was read from %q", held, data)
		}
	})
}

func TestPayloadThatIsLeftUnreadIsNeverRun(t *testing.T) {
	session := openLocal(t, Options{Scripts: []string{`ignore() { :; }; tell() { printf %s "${ran:-no}"; }`}})
	const payload = "ran=yes\nexit"
	session.Send(Request{Function: "ignore", Payload: strings.NewReader(payload), Size: int64(len(payload))})
	if reply, err := session.Send(Request{Function: "tell"}).Wait(); err != nil || reply.Text("") != "no" {
		t.Errorf("the shell answers %q, %v", reply.Text(""), err)
	}
	if _, err := session.Send(Request{Function: "exit"}).Wait(); !errors.Is(err, ErrLost) {
		t.Errorf("the end of the shell gives %v", err)
	}
}

func TestAProgramThatReadsItsInputTakesNoRequest(t *testing.T) {
	session := openLocal(t, Options{})
	greedy := session.Send(Request{Function: "cat"})
	if reply, err := session.Send(Request{Function: "echo", Args: []string{"next"}}).Wait(); err != nil || reply.Text("") != "next" {
		t.Errorf("the request behind it gives %q, %v", reply.Text(""), err)
	}
	if reply, _ := greedy.Wait(); reply.Text("") != "" {
		t.Errorf("it read %q", reply.Text(""))
	}
}

func TestASwallowedRequestNeverGetsAnothersReply(t *testing.T) {
	session := openLocal(t, Options{Scripts: []string{`overread() { read -r _; read -r _; }`}})
	session.Send(Request{Function: "overread", Payload: strings.NewReader("x"), Size: 1})
	swallowed := session.Send(Request{Function: "echo", Args: []string{"first"}})
	session.Send(Request{Function: "echo", Args: []string{"second"}})
	if reply, err := swallowed.Wait(); !errors.Is(err, errSwallowed) {
		t.Errorf("it gives %q, %v", reply.Text(""), err)
	}
}

func TestARequestIsNotAwaitedForEver(t *testing.T) {
	session := openLocal(t, Options{patience: 100 * time.Millisecond, Scripts: []string{`trickle() { while printf .; do sleep 0.01; done; }`}})
	if _, err := session.Send(Request{Function: "sleep", Args: []string{"0.4"}, Patience: time.Minute}).Wait(); err != nil {
		t.Fatalf("a request within its own patience gives %v", err)
	}
	if _, err := session.Send(Request{Function: "trickle"}).Wait(); !errors.Is(err, ErrLost) || !strings.Contains(err.Error(), `"trickle" unanswered`) {
		t.Errorf("a request without end gives %v", err)
	}
}

func openLocal(t *testing.T, o Options) *Session {
	conn, err := transport.Dial(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	session, _, err := Open(conn, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

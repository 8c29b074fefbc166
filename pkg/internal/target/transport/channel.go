package transport

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"golang.org/x/crypto/ssh"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

func (r *remote) Start(command string) (*Process, error) {
	defer r.link.failAfter(r.login, "the server opened no session within %v").Stop()
	channel, requests, err := r.openSession()
	if err == nil {
		// Waiting for the answer would cost a round trip. A command that did not start says nothing, which its caller finds out.
		_, err = channel.SendRequest("exec", false, ssh.Marshal(struct{ Command string }{command}))
	}
	if err != nil {
		return nil, exit.Errorf(stream.ClassConnect, "cannot start a command on the target: %w (check that sshd lets this user open a session)", r.link.explain(err))
	}
	c := &session{channel: channel, link: r.link, ended: make(chan struct{})}
	go c.await(requests)
	return &Process{Stdin: c, Stdout: output{channel, c}, Stderr: output{channel.Stderr(), c}, Wait: c.wait}, nil
}

// openSession answers whatever arrives before the session does. After a login
// sshd sends some notices, and holds each next packet until the last is
// acknowledged. A relay or a tunnel, which is beyond [ackPromptly], waits 40 ms
// to do that unless it has data of ours to carry.
func (r *remote) openSession() (ssh.Channel, <-chan *ssh.Request, error) {
	opened := make(chan struct{})
	defer close(opened)
	go func() {
		for {
			select {
			case <-opened:
				return
			case <-r.link.arrived:
				r.client.SendRequest(keepalive, false, nil)
			}
		}
	}()
	return r.client.OpenChannel("session", nil)
}

// session is one command's channel. As a writer it is the command's input.
type session struct {
	channel ssh.Channel
	link    *link
	writing sync.Mutex
	// ended is closed once result says how the command ended, or why that is not known.
	ended  chan struct{}
	result error
	exited bool
}

func (s *session) await(requests <-chan *ssh.Request) {
	defer close(s.ended)
	for request := range requests {
		var status struct{ Code uint32 }
		switch {
		case request.Type == "exit-status" && ssh.Unmarshal(request.Payload, &status) == nil:
			s.exited = true
			if status.Code != 0 {
				s.result = fmt.Errorf("exit status %d", status.Code)
			}
		case request.Type == "exit-signal":
			s.exited, s.result = true, errors.New("ended by a signal")
		}
		request.Reply(false, nil)
	}
	if !s.exited {
		s.result = s.link.explain(errors.New("the server closed the session"))
	}
}

func (s *session) wait() error {
	<-s.ended
	return s.result
}

func (s *session) Write(p []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	n, err := s.channel.Write(p)
	return n, s.link.explain(err)
}

// Close does not wait: the library cannot send the end of file during a write, which may be stuck.
func (s *session) Close() error {
	go func() {
		s.writing.Lock()
		defer s.writing.Unlock()
		s.channel.CloseWrite()
	}()
	return nil
}

// output tells a lost link from the end of a command's output, which the library does not.
type output struct {
	io.Reader
	session *session
}

func (o output) Read(p []byte) (int, error) {
	n, err := o.Reader.Read(p)
	if err != nil && o.session.link.cause() != nil {
		if lost := o.session.wait(); !o.session.exited {
			err = lost
		}
	}
	return n, err
}

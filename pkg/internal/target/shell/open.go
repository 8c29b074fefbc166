package shell

import (
	"bufio"
	"cmp"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/transport"
)

//go:embed serve.sh
var serveScript string

const (
	// Path is where the shell and everything that it starts look for programs.
	Path = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

	startTimeout = time.Minute
	// maxGreeting bounds what a login may print before the shell starts.
	maxGreeting = 1 << 20
)

// Options say how to start the shell.
type Options struct {
	Sudo bool
	// Password is for sudo. Without it, sudo may not ask.
	Password []byte
	// atTerminal says that sudo runs in the session of the user's terminal, where it may have a ticket.
	atTerminal bool
	// Scripts define the functions that requests may call. Nothing else can be called.
	Scripts []string
	// First is sent along with the scripts, which saves a round trip.
	First []Request
	// Meter, if set, is called for each payload, and returns the function that hears how much of it has been sent.
	Meter func() func(done, total int64)
	// patience takes the place of basePatience in tests.
	patience time.Duration
}

// Open starts a shell, and returns it with the calls of [Options.First].
// It owns conn from then on, also when it fails.
func Open(conn transport.Conn, o Options) (*Session, []*Call, error) {
	s := &Session{conn: conn, meter: o.Meter, mark: rand.Text(), calls: make(chan *Call, maxUnanswered), lost: make(chan struct{})}
	s.patience = cmp.Or(o.patience, basePatience)
	script := "mark=" + s.mark + "\n" + serveScript + strings.Join(o.Scripts, "\n") + "\nserve\n"
	ready, prompt := "sinter-"+rand.Text(), rand.Text()
	o.atTerminal = o.Sudo && o.Password == nil && transport.KeepTerminal(conn)
	var err error
	if s.process, err = conn.Start(bootstrap(o, ready, prompt, len(script))); err != nil {
		conn.Close()
		return nil, nil, err
	}

	complaints := s.watchStderr(prompt, o.Password)
	timer := time.AfterFunc(startTimeout, func() {
		s.lose(errors.New("no shell started within a minute"))
	})
	defer timer.Stop()
	in := bufio.NewReaderSize(counted{s.process.Stdout, &s.moved}, 64<<10)
	started := make(chan error, 1)
	go func() {
		err := skipTo(in, ready)
		started <- err
		if err != nil {
			in.Reset(strings.NewReader(""))
		}
		s.receive(in)
	}()

	go s.limitWaits(min(time.Second, s.patience/4))

	var calls []*Call
	load := func() {
		// A failure to write shows as the shell not starting, which has the better explanation.
		if _, err := io.WriteString(s.process.Stdin, script); err == nil {
			for _, r := range o.First {
				calls = append(calls, s.Send(r))
			}
		}
	}
	// While sudo may still read a password, nothing else may be on its input.
	eager := !o.Sudo || o.Password == nil
	if eager {
		load()
	}
	if err := <-started; err != nil {
		if err = explain(o, err, s.Err(), complaints); s.refused.Load() {
			err = errWrongPassword
		}
		s.Close()
		return nil, nil, err
	}
	if !eager {
		load()
	}
	if len(calls) < len(o.First) {
		s.Close()
		return nil, nil, errors.New("cannot load Sinter's functions: the shell on the target ended at once (it needs a POSIX sh, and GNU coreutils or uutils)")
	}
	go s.keepAlive()
	return s, calls, nil
}

// bootstrap is the command for the login shell, in the syntax that sh, fish and csh share.
// The functions are read by count, because a shell that took its script from
// standard input would read ahead into file content. So would BusyBox's head.
func bootstrap(o Options, ready, prompt string, size int) string {
	clean := "/usr/bin/env -i PATH=" + Path + " LC_ALL=C"
	sh := ` /bin/sh -c 'echo; echo ` + ready + `; eval "$(dd bs=` + strconv.Itoa(size) + ` count=1 iflag=fullblock 2>/dev/null)"'`
	if o.atTerminal {
		sh = " setsid -w" + sh
	}
	if o.Sudo {
		return sudoCommand(o, prompt) + clean + sh
	}
	return "exec " + clean + ` "HOME=$HOME"` + sh
}

// skipTo discards whatever the login prints before the given line.
func skipTo(in *bufio.Reader, ready string) error {
	for read := 0; read < maxGreeting; {
		line, err := in.ReadSlice('\n')
		if string(line) == ready+"\n" {
			return nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		read += len(line)
	}
	return errors.New("the login printed more than 1 MiB")
}

// explain says why no shell started.
func explain(o Options, readErr, lost error, complaints <-chan string) error {
	var said string
	select {
	case said = <-complaints:
	case <-time.After(2 * time.Second):
	}
	said = strings.TrimSpace(said)
	said = said[strings.LastIndexByte(said, '\n')+1:]
	switch {
	case o.Password != nil && strings.Contains(said, "incorrect password"):
		return errWrongPassword
	case o.Sudo && (strings.Contains(said, "password is required") || strings.Contains(said, "authentication is required")):
		return errors.New("cannot use sudo: it wants a password (give --ask-sudo-password, or allow this user NOPASSWD in sudoers)")
	case o.Sudo && strings.Contains(said, "must have a tty"):
		return errors.New("cannot use sudo: it wants a tty (set `Defaults !requiretty` for this user in sudoers)")
	case o.Sudo && said != "":
		return fmt.Errorf("cannot start a shell with sudo: %s (check that `sudo -n true` works on the target)", said)
	case said == "" && lost != nil:
		said = lost.Error()
	case said == "" && errors.Is(readErr, io.EOF):
		said = "the login ended at once"
	case said == "":
		said = readErr.Error()
	}
	return fmt.Errorf("cannot start a shell on the target: %s (check that this user may run commands there)", said)
}

package target

import (
	"context"
	"errors"
	"os/user"
	"slices"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/internal/target/transport"
	"github.com/sinter/sinter/pkg/stream"
)

// Real is a [Machine] that is reached over SSH, or this one.
type Real struct {
	// SSH is nil for this machine.
	SSH  *stream.SSH
	Sudo bool
	// SudoPassword is nil unless sudo may ask for one.
	SudoPassword []byte
}

// Open implements [Machine]. A shell that may not write is given no function that could.
func (m Real) Open(ctx context.Context, o Opening) (*Session, error) {
	options := shell.Options{Scripts: host.Scripts(), First: host.Greeting(m.Sudo, nil), Meter: o.Meter}
	if o.Write {
		options.Scripts = slices.Concat(options.Scripts, change.Scripts())
		options.First = append([]shell.Request{change.Lock(m.SSH != nil)}, host.Greeting(m.Sudo, change.Tools())...)
	}
	link, calls, err := m.login(ctx, options)
	if err != nil {
		return nil, err
	}
	session, err := m.greet(link, calls, o)
	if err != nil {
		link.Close()
	}
	return session, err
}

func (m Real) greet(link *shell.Session, calls []*shell.Call, o Opening) (*Session, error) {
	lock := calls[0]
	if o.Write {
		calls = calls[1:]
		change.Tidy(link, o.Tidy)
	}
	session := &Session{Observer: host.NewObserver(link), Link: link}
	if session.Answer = session.Ask(o.Ask); o.Write || o.Checks {
		session.Checker = change.NewChecker(link, o.Mask)
	}
	if err := session.Meet(calls, m.loginName(), m.Sudo); err != nil || !o.Write {
		return session, err
	}
	changer, err := change.NewChanger(link, lock, session.State().Self)
	if errors.Is(err, change.ErrBusy) {
		return nil, exit.Errorf(stream.ClassPlan, "%w", err)
	} else if err != nil {
		return nil, err
	}
	changer.Mask, session.Changer = o.Mask, changer
	return session, nil
}

// TryLogin implements [Machine].
func (m Real) TryLogin(ctx context.Context) error {
	link, _, err := m.login(ctx, shell.Options{})
	if err == nil {
		link.Close()
	}
	return err
}

func (m Real) login(ctx context.Context, options shell.Options) (*shell.Session, []*shell.Call, error) {
	conn, err := transport.Dial(ctx, m.SSH)
	if err != nil {
		return nil, nil, err
	}
	options.Sudo, options.Password = m.Sudo, m.SudoPassword
	return shell.Open(conn, options)
}

func (m Real) loginName() string {
	if m.SSH != nil {
		return m.SSH.User
	}
	if self, err := user.Current(); err == nil {
		return self.Username
	}
	return ""
}

// Imagined is a [Machine] with these facts that holds nothing, for a plan that contacts no host.
type Imagined facts.Facts

// Open implements [Machine].
func (m Imagined) Open(_ context.Context, o Opening) (*Session, error) {
	if o.Write {
		return nil, errors.New("an imagined host cannot be changed")
	}
	observer := host.InMemory(host.Empty{}, facts.Facts(m))
	return &Session{Observer: observer, Link: noLink{}, Answer: observer.Ask(o.Ask)}, nil
}

// TryLogin implements [Machine].
func (Imagined) TryLogin(context.Context) error { return nil }

type noLink struct{}

func (noLink) Err() error { return nil }
func (noLink) Close()     {}

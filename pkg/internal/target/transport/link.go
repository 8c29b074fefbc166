package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"time"
)

// link carries an SSH connection's bytes, and remembers why it ended.
type link struct {
	net.Conn
	// hangUp releases the Conn and whatever it runs through. It must not block.
	hangUp func()
	// proxyError returns what a proxy command printed, ready to append to a message.
	proxyError func() string
	// heard and arrived are set by each read: for the watchdog, and for whoever waits.
	heard   atomic.Bool
	arrived chan struct{}
	life    context.Context
	end     context.CancelCauseFunc
}

func newLink(conn net.Conn, hangUp func()) *link {
	l := &link{Conn: conn, hangUp: hangUp, arrived: make(chan struct{}, 1), proxyError: func() string { return "" }}
	l.life, l.end = context.WithCancelCause(context.Background())
	return l
}

func (l *link) Read(p []byte) (int, error) {
	n, err := l.Conn.Read(p)
	l.heard.Store(true)
	select {
	case l.arrived <- struct{}{}:
	default:
	}
	if err != nil {
		l.fail(err)
	}
	return n, err
}

func (l *link) Write(p []byte) (int, error) {
	n, err := l.Conn.Write(p)
	if err != nil {
		l.fail(err)
	}
	return n, err
}

func (l *link) Close() error {
	l.fail(net.ErrClosed)
	return nil
}

// fail ends the link. The first cause is the one that is kept.
func (l *link) fail(cause error) {
	l.end(cause)
	l.hangUp()
}

// failAfter ends the link unless the timer is stopped. The format is given the limit.
func (l *link) failAfter(limit time.Duration, format string) *time.Timer {
	return time.AfterFunc(limit, func() { l.fail(Silent.errorf(format, limit)) })
}

// cause is nil while the link lasts.
func (l *link) cause() error { return context.Cause(l.life) }

// explain replaces an error by the loss of the link, if that is behind it.
func (l *link) explain(err error) error {
	switch cause := l.cause(); {
	case err == nil, cause == nil:
		return err
	case errors.Is(cause, io.EOF):
		return errors.New("the SSH connection closed")
	default:
		return cause
	}
}

// watch probes a quiet link, and ends one that stays quiet. It counts its own
// ticks, so time that this process spends suspended is not held against the host.
func (l *link) watch(silence time.Duration, probe func()) {
	const probeAt, giveUpAt = 2, 8
	ticker := time.NewTicker(silence / giveUpAt)
	defer ticker.Stop()
	for quiet := 0; ; {
		select {
		case <-l.life.Done():
			return
		case <-ticker.C:
		}
		if quiet++; l.heard.Swap(false) {
			quiet = 0
		}
		switch quiet {
		case probeAt:
			go probe()
		case giveUpAt:
			l.fail(fmt.Errorf("the host has not answered for %v", silence))
		}
	}
}

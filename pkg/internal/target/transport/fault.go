package transport

import (
	"context"
	"errors"
	"fmt"
)

// Fault is the general cause of a failed [Dial]. Unlike the error, it names no address, user or file.
type Fault string

// The faults. The zero value means that no Dial has failed.
const (
	Unreachable  Fault = "it could not be reached"
	Silent       Fault = "it did not answer in time"
	Untrusted    Fault = "its host key is not trusted"
	LoginRefused Fault = "the login was refused"
	LoginBroken  Fault = "the SSH login did not finish"
)

type faultKey struct{}

// NoteFault returns a context under which a failed [Dial] stores its Fault. It is for
// callers above the engine, whose outcomes keep only the text of an error.
func NoteFault(ctx context.Context, fault *Fault) context.Context {
	return context.WithValue(ctx, faultKey{}, fault)
}

func noteFault(ctx context.Context, err error) {
	if fault, wanted := ctx.Value(faultKey{}).(*Fault); wanted {
		*fault = faultOf(err)
	}
}

type faultError struct {
	fault Fault
	error
}

func (e faultError) Unwrap() error { return e.error }

func (f Fault) errorf(format string, args ...any) error {
	return faultError{f, fmt.Errorf(format, args...)}
}

func faultOf(err error) Fault {
	if known, ok := errors.AsType[faultError](err); ok {
		return known.fault
	}
	return LoginBroken
}

package host

import "errors"

type publicError struct{ error }

func (p publicError) Unwrap() error { return p.error }

// Public marks an error that is made of Sinter's own words and of identifiers
// alone, so that it may be shown for a sensitive resource too.
func Public(err error) error { return publicError{err} }

// PublicCause returns the part of err that is [Public], if it has one.
func PublicCause(err error) string {
	if public, ok := errors.AsType[publicError](err); ok {
		return public.Error()
	}
	return ""
}

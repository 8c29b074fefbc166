// Package diag owns errors that point into a file.
package diag

import (
	"errors"
	"fmt"
)

// MaxProblems is how many problems it is worth looking for in one input.
const MaxProblems = 1000

// CommaAdvice is for a key with no value, which a message must not name, since it may be the tail of a password.
const CommaAdvice = "inside { } a comma ends a value, so put quotes around one that holds a comma"

// Position is a place in a file. Line and Column count from 1; 0 is unknown.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Problem is one fault in a file. Several travel together in an [errors.Join].
type Problem struct {
	At      Position
	Message string
}

func (p *Problem) Error() string {
	if p.At.File == "" {
		return p.Message
	}
	return p.At.String() + ": " + p.Message
}

// Errorf returns a [Problem] at a position.
func Errorf(at Position, format string, args ...any) error {
	return &Problem{At: at, Message: fmt.Sprintf(format, args...)}
}

// Place gives a position to each problem in err that has none.
func Place(at Position, err error) error {
	var placed []error
	for _, p := range Problems(err) {
		if p.At.File == "" {
			p.At = at
		}
		placed = append(placed, &p)
	}
	return errors.Join(placed...)
}

// Problems flattens joined errors. Any other error is a problem with no position.
func Problems(err error) []Problem {
	switch err := err.(type) {
	case nil:
		return nil
	case *Problem:
		return []Problem{*err}
	case interface{ Unwrap() []error }:
		var all []Problem
		for _, inner := range err.Unwrap() {
			all = append(all, Problems(inner)...)
		}
		return all
	}
	return []Problem{{Message: err.Error()}}
}

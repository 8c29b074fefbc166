// Package secret owns age files on the controller: telling what one is,
// finding the keys for it, and decrypting it into memory.
//
// The age library quotes its input in parse errors, and that input may be a
// plaintext or a key. So no such error is passed on.
package secret

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"filippo.io/age"
	"filippo.io/age/armor"

	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

const (
	// MaxSize bounds a plaintext.
	MaxSize = 16 << 20
	// maxFileSize leaves room for the header and the armor of the largest plaintext.
	maxFileSize = 26 << 20
	// lookAhead covers the blank lines that may precede armor.
	lookAhead = 2048
)

// ErrTooLarge refuses a secret above [MaxSize].
var ErrTooLarge = errors.New("it is larger than the 16 MiB that a secret may have")

// Open opens a regular file. It refuses a symbolic link, and does not wait for a pipe.
func Open(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if errors.Is(err, syscall.ELOOP) {
		return nil, errors.New("it is a symbolic link (name the file itself)")
	} else if err != nil {
		return nil, Cause(err)
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		f.Close()
		return nil, errors.New("it is not a regular file")
	}
	return f, nil
}

// Cause strips the operation and the path from an error of package os, for a
// message that names the file in its own way.
func Cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

// ReadAll reads a plaintext of at most [MaxSize] bytes.
func ReadAll(r io.Reader) ([]byte, error) { return readAtMost(r, MaxSize) }

func readAtMost(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	switch {
	case err != nil:
		return nil, Cause(err)
	case len(data) > limit:
		return nil, ErrTooLarge
	}
	return data, nil
}

func readFile(path string) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readAtMost(f, maxFileSize)
}

// Check returns an error unless path is an age file that Sinter can use. It needs no key.
func Check(path string) error {
	if err := Inspect(path).Problem; err != nil {
		return fmt.Errorf("cannot use the secret %s: %w", path, err)
	}
	return nil
}

// Fingerprint identifies the encrypted bytes of a file, which say nothing of the plaintext.
func Fingerprint(path string) (string, error) {
	data, err := readFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the secret %s: %w", path, err)
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:]), nil
}

// unarmor returns the binary form of an age file.
func unarmor(r io.Reader) (binary *bufio.Reader, armored bool) {
	text := bufio.NewReader(text.Decode(r))
	start, _ := text.Peek(lookAhead)
	if bytes.HasPrefix(bytes.TrimSpace(start), []byte(armor.Header)) {
		return bufio.NewReader(armor.NewReader(text)), true
	}
	return text, false
}

var (
	errNoMatch = errors.New("no key matches")
	errDamaged = errors.New("it was cut short or altered (restore it, or encrypt it again)")
)

// decrypt returns nothing until the last chunk has been authenticated.
func decrypt(data []byte, keys ...age.Identity) ([]byte, error) {
	binary, _ := unarmor(bytes.NewReader(data))
	r, err := age.Decrypt(binary, keys...)
	if _, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
		return nil, errNoMatch
	} else if locked, ok := errors.AsType[lockedError](err); ok {
		return nil, locked.error
	} else if err != nil {
		return nil, errDamaged
	}
	plaintext, err := ReadAll(r)
	if err != nil && err != ErrTooLarge {
		return nil, errDamaged
	}
	return plaintext, err
}

// nearest finds name in dir or above it, as far as the root of the repository.
// Outside a repository only dir counts: anybody may have put a file in /tmp.
func nearest(dir, name string) (string, bool) {
	start, err := filepath.Abs(dir)
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	if err != nil {
		return "", false
	}
	// The real path, so that one file has one name from wherever it is found.
	if here := filepath.Join(start, name); exists(here) {
		return here, true
	}
	found := ""
	for dir := start; ; dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, name); found == "" && exists(path) {
			found = path
		}
		if exists(filepath.Join(dir, ".git")) {
			return found, found != ""
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// exists errs towards yes, so that a file that cannot be read is reported rather than passed over.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

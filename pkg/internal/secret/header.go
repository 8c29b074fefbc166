package secret

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"filippo.io/age"
)

// Status is the verdict on a file's header.
type Status string

// The statuses, as `secrets list` prints them.
const (
	OK          Status = "ok"
	NotAge      Status = "not-age"
	Unsupported Status = "unsupported"
	TooLarge    Status = "too-large"
	Invalid     Status = "invalid"
	Unreadable  Status = "unreadable"
	Missing     Status = "missing"
)

// Method says what opens a file.
type Method string

// The two methods. A file whose header cannot be read has neither.
const (
	ByPassphrase Method = "passphrase"
	ByRecipients Method = "recipients"
)

// maxWorkFactor bounds scrypt at 1 GiB of memory. age itself writes 18.
const maxWorkFactor = 20

// Header is what can be known of a file without a key.
type Header struct {
	Status Status
	// Problem explains any status but OK.
	Problem error
	Method  Method
	// Recipients counts the public keys, so it is 0 with a passphrase.
	Recipients int
	Armored    bool
	// PlainKey says that the file is a private key, and not encrypted by age.
	PlainKey bool
}

// Inspect reads the header of the file at path.
func Inspect(path string) Header {
	f, err := Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Header{Status: Missing, Problem: errors.New("it does not exist")}
	} else if err != nil {
		return Header{Status: Unreadable, Problem: err}
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return Header{Status: Unreadable, Problem: Cause(err)}
	}
	return inspect(f, info.Size())
}

func inspectBytes(data []byte) Header { return inspect(bytes.NewReader(data), int64(len(data))) }

func inspect(r io.Reader, size int64) Header {
	const format = "age-encryption.org/"
	binary, armored := unarmor(io.LimitReader(r, maxFileSize))
	h := Header{Armored: armored}
	start, err := binary.Peek(lookAhead)
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return h.refuse(Unreadable, Cause(err).Error())
	}
	first, _, whole := strings.Cut(string(start), "\n")
	switch {
	case !strings.HasPrefix(first, format) && !armored:
		h.PlainKey = IsPrivateKey(string(start))
		return h.refuse(NotAge, "it is not an age file (encrypt it with 'sinter secrets encrypt')")
	case first == format+"v1\r":
		return h.refuse(Invalid, "its line endings were changed to CRLF (restore it, and mark *.age as binary in .gitattributes)")
	case strings.HasPrefix(first, format) && whole && first != format+"v1":
		return h.refuse(Unsupported, "it is not in version 1 of the age format")
	}
	raw, err := age.ExtractHeader(binary)
	var found stanzas
	if err == nil {
		_, err = age.DecryptHeader(raw, &found)
	}
	if !errors.Is(err, age.ErrIncorrectIdentity) {
		return h.refuse(Invalid, errDamaged.Error())
	}
	h = h.classify(found)

	// The payload is a nonce, then chunks of 64 KiB with a tag each.
	const nonce, tag, chunks = 16, 16, MaxSize >> 16
	switch payload := size - int64(len(raw)); {
	case size > maxFileSize, !armored && payload > nonce+MaxSize+chunks*tag:
		return h.refuse(TooLarge, ErrTooLarge.Error())
	case payload < nonce+tag:
		return h.refuse(Invalid, errDamaged.Error())
	}
	return h
}

func (h Header) classify(all stanzas) Header {
	h.Status = OK
	if i := slices.IndexFunc(all, func(s *age.Stanza) bool { return s.Type == "scrypt" }); i >= 0 {
		h.Method = ByPassphrase
		if len(all) > 1 || len(all[i].Args) != 2 {
			return h.refuse(Invalid, errDamaged.Error())
		}
		if factor, _ := strconv.Atoi(all[i].Args[1]); factor > maxWorkFactor {
			return h.refuse(Unsupported, "its passphrase would take more than 1 GiB of memory to check")
		}
		return h
	}
	h.Method = ByRecipients
	usable := false
	for _, s := range all {
		// rage adds a decoy stanza, which is nobody's key.
		if !strings.HasSuffix(s.Type, "-grease") {
			h.Recipients++
		}
		usable = usable || slices.Contains([]string{"X25519", "mlkem768x25519", "ssh-ed25519", "ssh-rsa"}, s.Type)
	}
	if !usable {
		return h.refuse(Unsupported, "only an age plugin can open it (add an age or SSH key as a recipient)")
	}
	return h
}

func (h Header) refuse(status Status, why string) Header {
	h.Status, h.Problem = status, errors.New(why)
	return h
}

// stanzas is an identity that opens nothing, and keeps what it was offered.
type stanzas []*age.Stanza

func (s *stanzas) Unwrap(offered []*age.Stanza) ([]byte, error) {
	*s = offered
	return nil, age.ErrIncorrectIdentity
}

package change

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
)

// maxHeld is the largest source file that is read into memory.
const maxHeld = 256 << 10

// Content is the bytes of a file to be: in memory, or in a large file on the controller.
type Content struct {
	Size   int64
	Digest string
	held   []byte
	source string
}

// Bytes returns content that is in memory.
func Bytes(data []byte) Content {
	sum := sha256.Sum256(data)
	if data == nil {
		data = []byte{}
	}
	return Content{Size: int64(len(data)), Digest: hex.EncodeToString(sum[:]), held: data}
}

// Source returns the content of a file on the controller. A large one is streamed when it is sent.
func Source(path string) (Content, error) {
	file, err := os.Open(path)
	if err != nil {
		return Content{}, fmt.Errorf("cannot read the source: %w", err)
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, maxHeld+1))
	if err == nil && len(start) <= maxHeld {
		return Bytes(start), nil
	}
	sum := sha256.New()
	size, err := io.Copy(sum, io.MultiReader(bytes.NewReader(start), file))
	if err != nil {
		return Content{}, fmt.Errorf("cannot read the source: %w", err)
	}
	return Content{Size: size, Digest: hex.EncodeToString(sum.Sum(nil)), source: path}, nil
}

// LargeSource is [Source] for a file that is too large to hold, and whose digest is known.
func LargeSource(path string, size int64, digest string) Content {
	return Content{Size: size, Digest: digest, source: path}
}

// Held returns the bytes, or nil if they are too many to hold.
func (c Content) Held() []byte { return c.held }

// Open returns a reader of the bytes.
func (c Content) Open() (io.ReadCloser, error) {
	if c.source == "" {
		return io.NopCloser(bytes.NewReader(c.held)), nil
	}
	return os.Open(c.source)
}

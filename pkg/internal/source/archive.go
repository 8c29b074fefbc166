package source

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

var errNoArchive = errors.New("it is not a folder, a zip, or a tar that is plain or packed with gzip, bzip2, xz or zstd (one file is a `file` resource)")

// damaged words a fault of the archive's format.
func damaged(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the archive is cut short (get it again)")
	}
	return fmt.Errorf("the archive cannot be read: %w (get it again, or pack it again)", err)
}

// unpacker turns the members of an archive into a manifest and a spool.
type unpacker struct {
	*manifest
	ctx    context.Context
	spool  *bufio.Writer
	offset int64
	// members holds each file and link by its name in the archive, for hard links to refer to.
	members map[string]Entry
}

func openArchive(ctx context.Context, path string, pick Selection) (*Tree, error) {
	archive, err := os.Open(path)
	if err != nil {
		return nil, cause(err)
	}
	defer archive.Close()
	spool, err := os.CreateTemp("", "sinter-")
	if err != nil {
		return nil, spoolError(err)
	}
	os.Remove(spool.Name())
	u := &unpacker{manifest: newManifest(pick), ctx: ctx, spool: bufio.NewWriterSize(spool, 256<<10), members: map[string]Entry{}}
	t := &Tree{spool: spool}
	err = u.read(archive)
	// The writer keeps its first error, which may have passed for the archive's.
	if failed := u.spool.Flush(); failed != nil {
		err = spoolError(failed)
	}
	if err == nil {
		t.Entries, err = u.finish()
	}
	if err != nil {
		spool.Close()
		return nil, err
	}
	return t, nil
}

func spoolError(err error) error {
	return fmt.Errorf("cannot unpack it in %s: %w (TMPDIR names another place)", os.TempDir(), cause(err))
}

// read goes by the first bytes, since an address need not end in a file's name.
func (u *unpacker) read(archive *os.File) error {
	in := bufio.NewReaderSize(archive, 64<<10)
	start, _ := in.Peek(512)
	begins := func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }
	var plain io.Reader = in
	var err error
	switch {
	case len(start) == 512 && string(start[257:262]) == "ustar": // its first name may look like any magic
	case begins("PK\x03\x04"), begins("PK\x05\x06"):
		return u.readZip(archive)
	case begins("\x1f\x8b"):
		plain, err = gzip.NewReader(in)
	case begins("BZh"):
		plain = bzip2.NewReader(in)
	case begins("\xfd7zXZ\x00"):
		plain, err = xz.NewReader(in)
	case begins("\x28\xb5\x2f\xfd"), begins("\x50\x2a\x4d\x18"): // the second is how pzstd starts
		// With no concurrency the decoder starts nothing that would need closing.
		plain, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
	}
	if err != nil {
		return damaged(err)
	}
	return u.readTar(plain)
}

// member takes one member under its name in the archive. Content is nil for a hard link, which has it already.
func (u *unpacker) member(e Entry, content io.Reader) error {
	if err := errors.Join(u.charge(e), context.Cause(u.ctx)); err != nil {
		return err
	}
	name, err := u.rename(e.Name)
	if err != nil {
		return err
	}
	// A file that is left out is kept too, since a hard link to it may not be.
	if e.Type == File && content != nil {
		if _, e.Digest, err = digest(content, u.spool); err != nil {
			return damaged(err)
		}
		e.offset, u.offset = u.offset, u.offset+e.Size
	}
	if e.Type == File || e.Type == Link {
		u.members[path.Clean(e.Name)] = e
	}
	// What is excluded still implies the directories above it, as it would in a folder.
	for e.Name = name; e.Name != "." && u.Exclude.Match(e.Name); {
		e = Entry{Name: path.Dir(e.Name), Type: Directory}
	}
	if e.Name == "" || e.Name == "." {
		return nil
	}
	return u.add(e)
}

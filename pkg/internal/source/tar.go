package source

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
)

const tarBlock = 512

func (u *unpacker) readTar(plain io.Reader) error {
	// Headers and padding take far less than this for each entry.
	in := &countingReader{Reader: plain, limit: limits.bytes + int64(limits.entries)*8*tarBlock}
	archive := tar.NewReader(in)
	for {
		end := in.count
		header, err := archive.Next()
		switch {
		case in.count > in.limit:
			return errTooLarge()
		case end == 0 && (errors.Is(err, tar.ErrHeader) || in.count < tarBlock && in.err == io.EOF):
			return errNoArchive
		case err == io.EOF && in.count < end+tarBlock:
			// A tar ends in blocks of zeros. Without them, entries may be missing that purge would then remove.
			return damaged(io.ErrUnexpectedEOF)
		case err == io.EOF:
			// The checksum of the compression comes last.
			if _, err := io.Copy(io.Discard, in); err != nil {
				return damaged(err)
			}
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return damaged(err)
		}
		if err := u.tarMember(header, archive); err != nil {
			return err
		}
	}
}

func (u *unpacker) tarMember(header *tar.Header, content io.Reader) error {
	const volumeLabel = 'V'
	e := Entry{Name: header.Name}
	switch header.Typeflag {
	case tar.TypeXGlobalHeader, volumeLabel:
		return nil
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		e.Type, e.Size, e.Executable = File, header.Size, header.Mode&0o100 != 0
	case tar.TypeDir:
		e.Type = Directory
	case tar.TypeSymlink:
		e.Type, e.Target = Link, header.Linkname
	case tar.TypeLink:
		// It becomes a copy, so that the two can be compared and replaced one by one.
		original, known := u.members[path.Clean(header.Linkname)]
		if !known {
			return fmt.Errorf("its entry %.200q is a hard link to %.200q, which is not in the archive before it (pack it again)", header.Name, header.Linkname)
		}
		original.Name = header.Name
		return u.member(original, nil)
	}
	return u.member(e, content)
}

// countingReader fails once more than its limit has been read.
type countingReader struct {
	io.Reader
	count, limit int64
	err          error
}

func (c *countingReader) Read(p []byte) (n int, err error) {
	if c.count > c.limit {
		return 0, errTooLarge()
	}
	n, c.err = c.Reader.Read(p)
	c.count += int64(n)
	return n, c.err
}

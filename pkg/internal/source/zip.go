package source

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

func (u *unpacker) readZip(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return cause(err)
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damaged(err)
	}
	// A zip lists its sizes, and the reader holds each file to them. So one that is too large is refused unread.
	var listed manifest
	for _, f := range archive.File {
		if err := listed.charge(Entry{Size: int64(f.UncompressedSize64)}); err != nil {
			return err
		}
	}
	for _, f := range archive.File {
		if err := u.zipMember(f); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) zipMember(f *zip.File) error {
	const encrypted, madeOnDOS = 1, 0
	if f.Flags&encrypted != 0 {
		return fmt.Errorf("its entry %.200q is encrypted (pack it again without a password)", f.Name)
	}
	if f.CreatorVersion>>8 == madeOnDOS {
		// Windows PowerShell writes its own separator.
		f.Name = strings.ReplaceAll(f.Name, `\`, "/")
	}
	e := Entry{Name: f.Name, Type: typeOf(f.Mode())}
	if e.Type != File && e.Type != Link {
		return u.member(e, nil)
	}
	content, err := f.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()
	if e.Type == File {
		e.Size, e.Executable = int64(f.UncompressedSize64), f.Mode()&0o100 != 0
		return u.member(e, content)
	}
	target, err := io.ReadAll(io.LimitReader(content, maxPath+1))
	if err != nil {
		return damaged(err)
	}
	e.Target = string(target)
	return u.member(e, nil)
}

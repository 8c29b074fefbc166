package packages

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

const (
	debMagic = "!<arch>\n"
	rpmMagic = "\xed\xab\xee\xdb"
	// maxHeader is rpm's own limit, and far above the control files of any .deb.
	maxHeader = 256 << 20
)

// readDeb reads the control file of a deb(5), which is an ar archive.
func readDeb(in io.Reader) (Package, error) {
	for skip := int64(len(debMagic)); ; {
		var header [60]byte
		if _, err := io.CopyN(io.Discard, in, skip); err != nil {
			return Package{}, err
		}
		if _, err := io.ReadFull(in, header[:]); err != nil {
			return Package{}, err
		}
		size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 63)
		if err != nil {
			return Package{}, errors.New("it is damaged")
		}
		if compression, is := strings.CutPrefix(strings.TrimRight(string(header[:16]), " /"), "control.tar"); is {
			return readControl(io.LimitReader(in, int64(size)), compression)
		}
		skip = int64(size + size%2)
	}
}

func readControl(in io.Reader, compression string) (p Package, err error) {
	switch compression {
	case "":
	case ".gz":
		in, err = gzip.NewReader(in)
	case ".xz":
		in, err = xz.NewReader(in)
	case ".zst":
		in, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
	default:
		err = fmt.Errorf("its control files are compressed as %q, which dpkg does not write", compression)
	}
	for members := tar.NewReader(io.LimitReader(in, maxHeader)); err == nil; {
		var member *tar.Header
		if member, err = members.Next(); err == nil && path.Clean(member.Name) == "control" {
			text, err := io.ReadAll(members)
			fields := stanzas(strings.TrimSpace(string(text)))[0]
			// Dpkg keeps a name in lower case, and leaves out an epoch of 0.
			return Package{Name: strings.ToLower(fields["Package"]), Arch: fields["Architecture"], Version: strings.TrimPrefix(fields["Version"], "0:")}, err
		}
	}
	return p, err
}

// readRPM reads the main header, which follows the lead and the signature.
func readRPM(in io.Reader) (Package, error) {
	const leadSize, name, version, release, epoch, arch = 96, 1000, 1001, 1002, 1003, 1022
	if _, err := io.CopyN(io.Discard, in, leadSize); err != nil {
		return Package{}, err
	}
	if _, err := readTags(in, 8); err != nil {
		return Package{}, err
	}
	tags, err := readTags(in, 1)
	text := func(tag uint32) string {
		before, _, _ := bytes.Cut(tags[tag], []byte{0})
		return string(before)
	}
	p := Package{Name: text(name), Arch: text(arch), Version: text(version) + "-" + text(release)}
	if len(tags[epoch]) >= 4 {
		p.Version = fmt.Sprintf("%d:%s", binary.BigEndian.Uint32(tags[epoch]), p.Version)
	}
	return p, err
}

// readTags reads one header, padded to a multiple of align, and returns the data from the start of each tag's value.
func readTags(in io.Reader, align int64) (map[uint32][]byte, error) {
	const magic, entrySize = 0x8eade801, 16
	var head struct{ Magic, _, Entries, Size uint32 }
	if err := binary.Read(in, binary.BigEndian, &head); err != nil {
		return nil, err
	}
	indexSize := int64(head.Entries) * entrySize
	size := (indexSize + int64(head.Size) + align - 1) / align * align
	if head.Magic != magic || size > maxHeader {
		return nil, errors.New("it is damaged")
	}
	var header bytes.Buffer
	if _, err := io.CopyN(&header, in, size); err != nil {
		return nil, err
	}
	tags, data := map[uint32][]byte{}, header.Bytes()[indexSize:]
	for entry := range slices.Chunk(header.Bytes()[:indexSize], entrySize) {
		tags[binary.BigEndian.Uint32(entry)] = data[min(int(binary.BigEndian.Uint32(entry[8:])), len(data)):]
	}
	return tags, nil
}

package tree

import (
	"archive/tar"
	"bufio"
	"bytes"
	"io"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/process/crash"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

const tarBlock = 512

var typeflags = map[host.Type]byte{host.File: tar.TypeReg, host.Directory: tar.TypeDir, host.Link: tar.TypeSymlink}

// header is in GNU's format, which takes any bytes for a name.
func (b *batch) header(it item) *tar.Header {
	e := it.new
	return &tar.Header{
		Format: tar.FormatGNU, Name: b.staged(it.name), Typeflag: typeflags[e.Type], Linkname: e.Target,
		Size: e.Size, Mode: int64(e.Mode), Uid: e.UID, Gid: e.GID,
	}
}

// unpack sends the items as one tar stream.
func (b *batch) unpack(items []item) error {
	if len(items) == 0 {
		return nil
	}
	// Tar gives a directory its mode when it meets the first entry outside it, so each must be followed by all that it holds.
	sortDepthFirst(items)
	size := byteCount(2 * tarBlock)
	for _, it := range items {
		if err := tar.NewWriter(&size).WriteHeader(b.header(it)); err != nil {
			return err
		}
		size += byteCount((it.new.Size + tarBlock - 1) / tarBlock * tarBlock)
	}
	stream, w := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		packed <- crash.Contain(func() error { return b.pack(w, items) })
		w.Close()
	}()
	b.send(shell.Request{
		Function: "tree_unpack", Args: []string{stagedIn, strconv.FormatInt(int64(size), 10)},
		Payload: stream, Size: int64(size),
	})
	stream.Close()
	// A closed pipe means that the link is lost, which the request will say.
	if err := <-packed; err != nil && err != io.ErrClosedPipe {
		return err
	}
	return nil
}

func (b *batch) pack(w io.Writer, items []item) error {
	buffered := bufio.NewWriterSize(w, 256<<10)
	archive := tar.NewWriter(buffered)
	for _, it := range items {
		err := b.target.Interrupted()
		if err == nil {
			err = archive.WriteHeader(b.header(it))
		}
		if err == nil && it.new.is(host.File) {
			i, _ := b.files.Find(it.name)
			err = b.files.Copy(archive, b.files.Entries[i])
		}
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return buffered.Flush()
}

// makeDirectories makes directories below a private one. Tar takes any number, under any names.
func (b *batch) makeDirectories(in string, names map[string]bool) {
	if len(names) > 1 || len(names) == 1 && !names[top] {
		var packed bytes.Buffer
		archive := tar.NewWriter(&packed)
		for name := range names {
			// GNU's format holds any name, and a buffer takes any write.
			archive.WriteHeader(&tar.Header{Format: tar.FormatGNU, Typeflag: tar.TypeDir, Name: name, Mode: 0o700, Uid: b.self.UID, Gid: b.self.GID})
		}
		archive.Close()
		b.send(shell.Request{Function: "tree_unpack", Args: []string{in, strconv.Itoa(packed.Len())}, Payload: &packed, Size: int64(packed.Len())})
	}
}

// sortDepthFirst orders names as if a slash came before every other byte.
func sortDepthFirst(items []item) {
	slices.SortFunc(items, func(a, b item) int {
		i := 0
		for i < min(len(a.name), len(b.name)) && a.name[i] == b.name[i] {
			i++
		}
		switch {
		case a.name == top || b.name == top || i == min(len(a.name), len(b.name)):
		case a.name[i] == '/':
			return -1
		case b.name[i] == '/':
			return 1
		}
		return compareNames(a.name, b.name)
	})
}

// byteCount counts what is written to it.
type byteCount int64

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

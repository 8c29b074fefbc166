package packages

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

const debType, rpmType = ".deb", ".rpm"

// packageFile is a .deb or an .rpm of the controller.
type packageFile struct {
	Package
	fileType string
	content  change.Content
}

// readPackageFile goes by the content, since a download may have any name.
func readPackageFile(content change.Content) (*packageFile, error) {
	opened, err := content.Open()
	if err != nil {
		return nil, fmt.Errorf("cannot read the source: %w", err)
	}
	defer opened.Close()
	f, in := &packageFile{content: content}, bufio.NewReader(opened)
	switch start, _ := in.Peek(len(debMagic)); {
	case string(start) == debMagic:
		f.fileType = debType
		f.Package, err = readDeb(in)
	case strings.HasPrefix(string(start), rpmMagic):
		f.fileType = rpmType
		f.Package, err = readRPM(in)
	default:
		return nil, host.Public(errors.New("cannot use the source: it is neither a .deb nor an .rpm"))
	}
	if err == nil && (f.Name == "" || f.Version == "") {
		err = errors.New("it names no package and version")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the source as a %s: %w (fetch or build it again)", f.fileType, err)
	}
	return f, nil
}

// matches fails unless the file is the declared package, for this manager.
func (f *packageFile) matches(m manager, w wanted) error {
	switch {
	case f.fileType != m.fileType():
		return fmt.Errorf("cannot install %s: the source is a %s, and this host takes a %s (choose between two resources with when)", w, f.fileType, m.fileType())
	case f.Name != w.name, !m.isArch(f.Arch, w.arch), w.version != "" && !m.isVersion(f.Version, w.version):
		return fmt.Errorf("cannot install %s: the source holds %s %s for %s (correct the recipe, or name another file)", w, f.Name, f.Version, f.Arch)
	}
	return nil
}

//go:embed upload.sh
var uploadScript string

func uploadDir(stateDir string) string { return path.Join(stateDir, "package") }

// upload returns the path of the file on the target.
func (f *packageFile) upload(target change.Target, stateDir string) (string, error) {
	content, err := f.content.Open()
	if err != nil {
		return "", fmt.Errorf("cannot read the source: %w", err)
	}
	defer content.Close()
	dir, name, size := uploadDir(stateDir), "source"+f.fileType, f.content.Size
	reply, err := target.Call(uploadScript, shell.Request{
		Function: "receive_package", Args: []string{dir, name, strconv.FormatInt(size, 10)},
		Payload: content, Size: size, Patience: shell.TimeFor(size),
	})()
	switch {
	case err != nil:
		return "", err
	case reply.Status != 0:
		return "", fmt.Errorf("cannot write to %s: %s", dir, shell.Cause(reply.Text("")))
	case !strings.HasPrefix(reply.Text("digest"), f.content.Digest):
		return "", errors.New("the file that arrived is not the one that was read (apply again)")
	}
	return path.Join(dir, name), nil
}

// discardUpload may fail: the next upload clears the folder too.
func discardUpload(target change.Target, stateDir string) {
	target.Call(uploadScript, shell.Request{Function: "discard_package", Args: []string{uploadDir(stateDir)}})()
}

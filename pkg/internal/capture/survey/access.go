package survey

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// isPrivate reports whether other accounts cannot read a file, by its own mode or that of a directory above it.
// Behind a link that cannot be told, so the answer is yes, except for the system's own such as /lib to usr/lib.
func (s *Survey) isPrivate(e *Entry) bool {
	for _, dir := range ancestors(e.Path) {
		if above := s.entries[dir]; above == nil || above.Type != Directory && above.Target != "usr"+dir || above.Mode&0o001 == 0 {
			return true
		}
	}
	return e.Mode&0o004 == 0
}

// hasUsualAccess reports whether an entry has the owner and the mode that Debian gives nearly all of /etc.
func (e *Entry) hasUsualAccess() bool {
	name := path.Base(e.Path)
	isScript := scriptPaths.Covering(e.Path) != "" && name != "README" && name[0] != '.'
	return e.Owner == "root" && e.Group == "root" && (e.Mode == 0o755 || e.Mode == 0o644 && !isScript)
}

// mayHaveNewAccess stands in for the modes and owners that dpkg does not record:
// the entry's are unusual, and it was touched while dpkg was not at work.
func (s *Survey) mayHaveNewAccess(e *Entry) bool {
	return s.database.isDpkg && Inside(e.Path, "/etc") && e.Type != Link && !e.hasUsualAccess() && s.database.history.touchedByHand(e.touched)
}

// hasNewAccess rules out that the entry was only written to.
func (s *Survey) hasNewAccess(e *Entry) bool { return e.touched > e.modified && s.mayHaveNewAccess(e) }

var (
	aclRecord = regexp.MustCompile(`(?m)^# file: (.+)\n(?:.+\n)*?group::(...)\n(?:group:.+\n)*(?:mask::(...)\n)?`)
	aclEscape = regexp.MustCompile(`\\(\\|[0-3][0-7][0-7])`)
)

// addACLs takes in what getfacl printed of the entries that have one.
func (s *Survey) addACLs(r shell.Reply) {
	for _, record := range aclRecord.FindAllStringSubmatch(r.Text("acls"), -1) {
		file := aclEscape.ReplaceAllStringFunc(record[1], func(escape string) string {
			char, _ := strconv.Unquote(`"` + escape + `"`)
			return char
		})
		if e, group, mask := s.entries[file], record[2], record[3]; e != nil {
			e.hasACL, e.ModeExceedsGroup = true, strings.Trim(mask, group+"-") != ""
		}
	}
}

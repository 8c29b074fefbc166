// Package systemd owns what Sinter knows of the system manager: the names of
// units, the files that are its input, and the jobs that change a unit.
package systemd

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
)

const maxName = 255

var unitTypes = []string{
	"service", "socket", "timer", "target", "path", "mount", "automount", "swap", "device", "slice", "scope",
}

// namePattern is the alphabet of systemd.unit(5). Systemctl would read anything
// else as a pattern or a path, or escape it into the name of another unit.
var namePattern = regexp.MustCompile(`^[A-Za-z0-9:_.\\-][A-Za-z0-9:_.\\@-]*$`)

// UnitName names one unit, with or without its type.
type UnitName string

// ParseField refuses whatever is not the name of exactly one unit.
func (n *UnitName) ParseField(text string) error {
	switch full := UnitName(text).Full(); {
	case !namePattern.MatchString(text), text[0] == '-' && text != full:
		return errors.New(`it must name one unit, such as nginx or backup.timer, in letters, digits and : _ . \ @ -`)
	case len(full) > maxName:
		return errors.New("systemd allows 255 bytes in the name of a unit")
	case isTemplate(full):
		return errors.New("that is a template: name an instance after the @, as in getty@tty2")
	}
	*n = UnitName(text)
	return nil
}

// Full returns the name with its type, which is service unless it has another.
func (n UnitName) Full() string {
	if hasType(string(n)) {
		return string(n)
	}
	return string(n) + ".service"
}

func hasType(name string) bool {
	stem, suffix := split(name)
	return stem != "" && slices.Contains(unitTypes, suffix)
}

func isTemplate(name string) bool {
	stem, _ := split(name)
	return strings.HasSuffix(stem, "@")
}

func split(name string) (stem, suffix string) {
	ext := path.Ext(name)
	return strings.TrimSuffix(name, ext), strings.TrimPrefix(ext, ".")
}

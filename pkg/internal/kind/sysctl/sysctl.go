// Package sysctl owns the type sysctl: a kernel setting, now and at boot.
package sysctl

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is the type sysctl.
var Kind = kind.Kind{
	Name:    "sysctl",
	New:     func(string) kind.Spec { return &spec{} },
	NewUndo: func() change.Undo { return new(write) },
}

type spec struct {
	Name  name    `field:"name,required,identifier" doc:"The setting, such as net.ipv4.ip_forward."`
	Value setting `field:"value" doc:"What it is now, and after each boot."`
	kind.Presence
}

// name is a setting's path below /proc/sys.
type name string

var isName = kind.NameTest(`^[A-Za-z0-9_][A-Za-z0-9_:@+./-]+$`, kind.MaxName)

// ParseField reads both spellings of sysctl.d(5), and refuses patterns.
func (n *name) ParseField(text string) error {
	*n = nameOf(text)
	parts := strings.Split(string(*n), "/")
	if !isName(text) || len(parts) < 2 || slices.ContainsFunc(parts, func(part string) bool { return strings.Trim(part, ".") == "" }) {
		return errors.New("it must name one setting, such as net.ipv4.ip_forward")
	}
	return nil
}

var swapSeparators = strings.NewReplacer(".", "/", "/", ".")

// nameOf takes the first separator for the one between parts. The other may stand in a part, as in eth0.100.
func nameOf(text string) name {
	if first := strings.IndexAny(text, "./"); first >= 0 && text[first] == '.' {
		return name(swapSeparators.Replace(text))
	}
	return name(text)
}

func (n name) String() string { return swapSeparators.Replace(string(n)) }

// setting is a value with single spaces, since the kernel prints tabs where people type spaces.
type setting string

// ParseField refuses what one line of a file cannot hold.
func (s *setting) ParseField(text string) error {
	if strings.ContainsAny(strings.TrimSpace(text), "\n\r\x00") {
		return errors.New("it must be one line")
	}
	*s = settingOf(text)
	return nil
}

func settingOf(text string) setting { return setting(strings.Join(strings.Fields(text), " ")) }

// means reports whether writing s gives the other value. The kernel reads 0x10, and prints 16.
func (s setting) means(other setting) bool {
	decimal := func(word string) string {
		digits, hex := strings.CutPrefix(word, "0x")
		if n, err := strconv.ParseUint(digits, 16, 64); hex && err == nil {
			return strconv.FormatUint(n, 10)
		}
		return word
	}
	return slices.EqualFunc(strings.Fields(string(s)), strings.Fields(string(other)), func(a, b string) bool { return decimal(a) == decimal(b) })
}

func (s *spec) Check(with value.Value) error {
	if v, _ := with.Get("value"); v.Kind == value.Bool {
		return diag.Errorf(v.At, "the kernel knows no true or false: write 1 or 0")
	}
	return s.Needs(with, "a sysctl", "value")
}

const (
	confDir   = "/etc/sysctl.d"
	ownPrefix = confDir + "/90-sinter-"
)

// file is what systemd reads at boot.
func (s *spec) file() file.Managed {
	return file.Managed{
		Path: ownPrefix + strings.ReplaceAll(s.Name.String(), "/", "_") + ".conf", Absent: s.Absent(), Parents: true,
		Content: change.Bytes([]byte(s.Name.String() + " = " + string(s.Value) + "\n")),
	}
}

func (s *spec) Claims() []kind.Claim {
	return []kind.Claim{{Thing: s.Name.thing()}, s.file().Claim()}
}

func (n name) thing() host.Thing { return host.Thing{Class: "setting", Name: n.String()} }

func (s *spec) Observe(q *host.Query) {
	if s.file().Observe(q); !s.Absent() {
		running.Ask(q, string(s.Name))
		configuration.Ask(q, "")
	}
}

// Bind sets the running value first, so that one which the kernel refuses never reaches the file.
func (s *spec) Bind(in kind.Inputs) (kind.Resource, error) {
	atBoot := boot{s, s.file()}
	if atBoot.own.Sensitive = in.Sensitive(); s.Absent() {
		return atBoot, nil
	}
	return kind.Parts{Live{Name: string(s.Name), Value: string(s.Value), Dimension: "value"}, atBoot}, nil
}

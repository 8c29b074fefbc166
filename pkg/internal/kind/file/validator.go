package file

import (
	"path"

	"github.com/sinter/sinter/pkg/internal/kind"
)

// program has another name when it is embedded, or it would hide its own field Program.
type program = kind.Program

// validator is a program that judges a staged file.
type validator struct {
	program
	RealName *bool `field:"real_name,public" doc:"Show the file under its own name, in a private directory, and not beside its destination. The default is true for systemd-analyze only."`
}

// Systemd takes a unit's name, and much of its meaning, from the name of its file.
func (v validator) wantsRealName() bool {
	if v.RealName != nil {
		return *v.RealName
	}
	return path.Base(string(v.Program)) == "systemd-analyze"
}

package host

import (
	"crypto/rand"
	_ "embed"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed footprint.sh
var footprintScript string

// Footprint starts to find a text that differs after any change in a directory, however
// deep, and returns the function that waits for it. Where that fails, the text matches no other.
func (o *Observer) Footprint(dir Entry) func() string {
	if o.memory != nil {
		return func() string { return dir.Version }
	}
	o.session.Define(footprintScript)
	call := o.session.Send(shell.Request{Function: "footprint", Args: []string{dir.Path}, Patience: shell.Unmeasured})
	return func() string {
		reply, err := call.Wait()
		if err != nil || reply.Status != 0 {
			return rand.Text()
		}
		digest, _, _ := strings.Cut(reply.Text(""), " ")
		return digest
	}
}

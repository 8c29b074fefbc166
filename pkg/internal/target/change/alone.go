package change

import (
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/internal/target/transport"
)

// RunAlone starts a shell that can only run a program, runs it as [Changer.Run] does, and
// closes conn. It takes no lock. The error is [ErrTimeout], or wraps [shell.ErrLost] if the
// program may have run. With any other, it has not.
func RunAlone(conn transport.Conn, options shell.Options, cmd Command) (Output, error) {
	options.Scripts = []string{runScript}
	session, _, err := shell.Open(conn, options)
	if err != nil {
		return Output{}, Untouched(err)
	}
	defer session.Close()
	return (&Changer{session: session}).Run(cmd)
}

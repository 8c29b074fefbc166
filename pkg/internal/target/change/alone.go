package change

import (
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/internal/target/transport"
)

// RunAlone starts a shell, runs one program as [Changer.Run] does, and closes conn. It takes
// no lock. After an error that [IsUntouched] accepts, the program has not run.
func RunAlone(conn transport.Conn, options shell.Options, cmd Command) (Output, error) {
	options.Scripts = append(host.Scripts(), runScript)
	options.First = host.Greeting(options.Sudo, []string{"base64", "head", "sed", "setsid", "stdbuf", "timeout"})
	session, greeting, err := shell.Open(conn, options)
	if err != nil {
		return Output{}, Untouched(err)
	}
	defer session.Close()
	if err := host.NewObserver(session).Meet(greeting, "", options.Sudo); err != nil {
		return Output{}, Untouched(err)
	}
	return (&Changer{session: session}).Run(cmd)
}

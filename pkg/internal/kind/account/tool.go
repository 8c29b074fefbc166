package account

import (
	"errors"
	"fmt"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// toolTimeout allows for usermod's walk through a large home.
const toolTimeout = 30 * time.Minute

// userBusy is the exit code of usermod and userdel for a user who has processes.
const userBusy = 8

var errBusy = host.Public(errors.New("the user has processes, and neither can its home be changed nor can it be removed while they run (stop its services and end its logins first)"))

// tool is one run of a shadow tool.
type tool struct {
	// doing completes "cannot ...".
	doing   string
	argv    []string
	input   string
	root    bool
	predict func(*host.State)
	// undo is nil if the run cannot be taken back.
	undo change.Undo
}

func newTool(h *host.State, doing string, argv []string, predict func(*host.State)) tool {
	return tool{doing: doing, argv: argv, root: h.Self.UID == 0, predict: predict}
}

func (t tool) Predict(h *host.State) { t.predict(h) }

func (t tool) Undo(*host.State) change.Undo { return t.undo }

func (t tool) Perform(c change.Target) (change.Report, error) {
	if !t.root {
		return change.Report{}, change.Untouched(fmt.Errorf("cannot %s: only root can (use --sudo)", t.doing))
	}
	out, err := c.Tool(change.Command{Argv: t.argv, Timeout: toolTimeout}, t.input)
	if err == nil && out.Code != 0 {
		if t.input != "" {
			out.Stdout.Text = "" // it may quote its input
		}
		err = out.Failure(t.argv[0])
		if out.Code == userBusy && (t.argv[0] == "usermod" || t.argv[0] == "userdel") {
			err = fmt.Errorf("%w: %w", errBusy, err)
		}
		// The tools share these codes for what they refuse before they write.
		if out.Code >= 2 && out.Code <= 9 {
			err = change.Untouched(err)
		}
	}
	if err != nil {
		return change.Report{}, fmt.Errorf("cannot %s: %w", t.doing, err)
	}
	return change.Report{}, nil
}

package remote

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/stream"
)

func TestAHostThatDoesNotEnforceTheLimitIsGivenUpOn(t *testing.T) {
	defer func(usual time.Duration) { grace = usual }(grace)
	grace = time.Second
	// The command stops its own parent, which is the timeout that would have killed it.
	stopped := filepath.Join(t.TempDir(), "pid")
	command := stream.Command{Argv: []string{"/bin/sh", "-c", `printf %s $PPID >"$0"; kill -STOP $PPID`, stopped}, TimeoutSeconds: 1}
	output, outcome := Run(t.Context(), stream.Target{}, command, nil)
	text, _ := os.ReadFile(stopped)
	if pid, err := strconv.Atoi(string(text)); err == nil {
		syscall.Kill(pid, syscall.SIGCONT)
	}
	if output != nil || outcome.Error == nil || outcome.Error.Class != stream.ClassIndeterminate || !strings.Contains(outcome.Error.Message, "gave no result") {
		t.Errorf("got %+v, %+v", output, outcome)
	}
}

func TestTextThatIsCutInsideACharacterStaysText(t *testing.T) {
	for in, want := range map[change.Stream]stream.Printed{
		{Text: "a\xe2\x82", Cut: true}: {Text: "a", Truncated: true},
		{Text: "a€", Cut: true}:        {Text: "a€", Truncated: true},
		{Text: "a\xe2\x82"}:            {Base64: "YeKC"},
	} {
		if got := printed(in); got != want {
			t.Errorf("%+v gives %+v", in, got)
		}
	}
}

package systemd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
)

// jobOutput is what job.sh printed.
type jobOutput struct {
	properties map[string]string
	// triggers are the active units that can start a stopped one.
	triggers []string
	// messages holds the words of systemctl and of the unit's log.
	messages string
}

func parseJobOutput(text string) jobOutput {
	head, messages, _ := strings.Cut(text, "\n\n")
	o := jobOutput{properties: map[string]string{}}
	for line := range strings.Lines(head) {
		switch key, word, ok := strings.Cut(strings.TrimSpace(line), "="); {
		case !ok:
			messages = line + messages
		case key == "ActiveTrigger":
			o.triggers = append(o.triggers, word)
		default:
			o.properties[key] = word
		}
	}
	o.messages = strings.TrimSpace(messages)
	return o
}

// The causes that a plan can see coming too.
var (
	ErrMissing = errors.New("the unit does not exist (check its name, or install it before this resource)")
	ErrMasked  = errors.New("the unit is masked (declare masked: false, or run systemctl unmask on it first)")
)

func (j Job) failure(o jobOutput, mask func(string) string) error {
	untouched, cause := o.cause(j.Verb)
	err := fmt.Errorf("cannot %s %s: %w", j.Verb, j.Unit, cause)
	if untouched || o.properties["Failure"] == "inactive" && o.properties["Ran"] == "" {
		err = change.Untouched(err)
	}
	if o.messages == "" || j.Sensitive || untouched {
		return err
	}
	return fmt.Errorf("%w\n%s", err, shorten(o.messages, mask))
}

func (o jobOutput) cause(verb string) (untouched bool, cause error) {
	p := o.properties
	switch failure := p["Failure"]; {
	case failure == "missing":
		return true, ErrMissing
	case failure == "masked":
		return true, ErrMasked
	case failure == "oneshot":
		return true, errors.New("it is a oneshot without RemainAfterExit, so it never stays running (set RemainAfterExit=yes, or run it from a command)")
	case failure == "alias":
		return true, fmt.Errorf("it is an alias of %s, and disabling removes the alias (use the unit's own name)", p["Id"])
	case failure == "respawned":
		return false, errors.New("it died at once, and systemd has started it again")
	case failure == "inactive" && p["ActiveState"] == "inactive" && verb != Reload:
		return false, errors.New("it is not running: it ended at once, or a Condition of the unit made systemd skip it")
	case failure == "inactive":
		return false, fmt.Errorf("it is not running: its state is %s (%s)", p["ActiveState"], p["SubState"])
	case denied(p["Complaint"]): // systemctl's own words, and never those of the unit's log
		return true, errors.New(needsRoot)
	}
	return false, errors.New("systemctl failed")
}

// shorten cuts the long lines of a unit's log, once what is sensitive in them has been masked.
func shorten(log string, mask func(string) string) string {
	const maxLine = 300
	if mask != nil {
		log = mask(log)
	}
	lines := strings.Split(log, "\n")
	for i, line := range lines {
		lines[i] = line[:min(len(line), maxLine)]
	}
	return strings.Join(lines, "\n")
}

package host

import (
	_ "embed"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed observe.sh
var observeScript string

// Scripts defines the shell functions that an [Observer] calls.
func Scripts() []string { return []string{observeScript} }

// DebtDir is the folder, within the state directory, that records owed work.
const DebtDir = "owed"

// maxRounds is enough for the longest chain of links, and stops a target that never settles.
const maxRounds = 2 * maxLinks

// Observer reads a host into a [State]. It has no way to send a change.
type Observer struct {
	// It reads either through a session or from memory.
	session *shell.Session
	memory  Memory
	state   *State
	// Owed holds the names of the debts that were on the host when the session began.
	Owed []string
}

// An answer waits for one reply and records it.
type answer func() error

// Greeting returns the requests whose calls [Observer.Meet] needs.
// Tools are the programs that the caller will use beyond an Observer's own.
func Greeting(sudo bool, tools []string) []shell.Request {
	own := []string{"cat", "dd", "id", "pathchk", "readlink", "sha256sum", "stat", "tail", "uname"}
	stateDir := homeStateDir
	if sudo {
		stateDir = sudoStateDir
	}
	return []shell.Request{
		{Function: "hello", Args: slices.Concat(own, tools), Limit: 64 << 10},
		{Function: "owed", Args: []string{path.Join(stateDir, DebtDir)}},
	}
}

// NewObserver returns an Observer that can ask at once. It can take answers after [Observer.Meet].
func NewObserver(session *shell.Session) *Observer {
	return &Observer{session: session, state: newState(facts.Facts{}, Identity{}, false)}
}

// Meet learns the host's facts from the calls of a [Greeting].
func (o *Observer) Meet(greeting []*shell.Call, login string, sudo bool) error {
	hello, err := greeting[0].Wait()
	if err != nil {
		return fmt.Errorf("cannot greet the target: %w (it needs a POSIX sh, and GNU coreutils or uutils)", err)
	}
	if missing := strings.Fields(hello.Text("missing")); len(missing) > 0 {
		return fmt.Errorf("the target lacks %.300s (BusyBox's are not enough): install GNU coreutils or uutils, util-linux and sed there", strings.Join(missing, ", "))
	}
	ids, uname := strings.Fields(hello.Text("ids")), hello.Text("uname")
	space := strings.LastIndexByte(uname, ' ')
	if len(ids) < 2 || space < 0 {
		return errGarbled
	}
	uid, err1 := strconv.Atoi(ids[0])
	gid, err2 := strconv.Atoi(ids[1])
	if err1 != nil || err2 != nil {
		return errGarbled
	}
	owed, err := greeting[1].Wait()
	if err != nil {
		return err
	}
	home, _ := hello.Part("home")
	o.state.Facts = facts.Classify(hello.Text("release"), uname[space+1:], uname[:space])
	o.state.Self = Identity{UID: uid, GID: gid, Home: string(home), Login: login, LoginKeys: o.session.LoginKeys(), Sudo: sudo}
	o.state.Systemd = hello.Text("systemd") != ""
	o.Owed = strings.Fields(owed.Text(""))
	return nil
}

// State returns what the Observer fills.
func (o *Observer) State() *State { return o.state }

// Ask starts to observe whatever the State lacks to answer a query, and the
// questions that it could not answer before. The State learns nothing until the
// function that Ask returns is called, and that need never happen.
//
// All that is known to be needed goes out at once, so the round trips depend on
// the depth of links and not on the size of the query.
func (o *Observer) Ask(ask func(*Query)) (finish func() error) {
	q := o.state.wanted
	o.state.wanted = Query{}
	ask(&q)
	if o.memory != nil {
		return func() error { o.recall(&q); return nil }
	}
	answers := o.round(&q)
	return func() error {
		for range maxRounds {
			for _, record := range answers {
				if err := record(); err != nil {
					return err
				}
			}
			if answers = o.round(&q); len(answers) == 0 {
				return nil
			}
		}
		return errors.New("cannot observe the target: its answers keep changing (run again when it is quiet)")
	}
}

func (o *Observer) round(q *Query) []answer {
	var answers []answer
	for _, asked := range q.probes {
		answers = append(answers, asked.probe.ask(o, asked.keys)...)
	}
	o.state.placeHomes(q)
	answers = slices.Concat(answers, o.askAccounts(q), o.askFiles(o.state.gapsFor(q)))
	if q.mounts && o.state.seen.mounts == nil {
		answers = append(answers, o.askMounts())
	}
	return answers
}

// gapsFor drops the questions about paths that have an answer, and returns what the others need next.
func (s *State) gapsFor(q *Query) *gaps {
	g := &gaps{contents: map[string]*Entry{}, peeks: map[string]bool{}, listings: map[string]bool{}}
	q.paths = slices.DeleteFunc(q.paths, func(question pathQuestion) bool {
		_, err := s.answer(question, g)
		return !errors.Is(err, ErrUnobserved)
	})
	return g
}

func (o *Observer) send(request shell.Request, record func(shell.Reply) error) answer {
	call := o.session.Send(request)
	return func() error {
		reply, err := call.Wait()
		if err != nil {
			return err
		}
		return record(reply)
	}
}

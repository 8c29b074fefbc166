package schedule

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/recipe/model"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/stream"
)

// checkPurpose refuses a stream that was not made for what the stage is to do with it.
func (s *stage) checkPurpose() error {
	switch {
	case s.isValidated:
		return errors.New("the stream only reports a validation: run sinter-resolve without --validate")
	case len(s.executions) == 0 && s.shard == nil:
		return errors.New("the stream has no target record, so there is nothing to run: check the filters before this stage")
	case s.isJournal && !s.Revert:
		return errors.New("the stream is a journal: give it to 'sinter revert --journal'")
	case s.earlier == nil:
		return nil
	case s.Mode == stream.ModeApply && !s.Revert && !s.appliesPlan():
		return fmt.Errorf("the stream is the record of an %s, not a plan: apply a plan, or the output of sinter-resolve", s.earlier.Mode)
	}
	for _, e := range s.executions {
		switch name := label(e.target.Execution); {
		case e.outcome == nil:
			return exit.Errorf(stream.ClassIndeterminate, "the %s in the stream has no outcome for %s, so this stage contacted no host: run the %[1]s again", s.earlier.Mode, name)
		case s.appliesPlan() && e.outcome.Status != stream.StatusSuccess:
			return exit.Errorf(stream.ClassPlan, "cannot apply the plan: it did not succeed for %s (plan again, or drop that host's records)", name)
		}
	}
	return nil
}

// checkExecutions compiles every execution, and returns the secrets that they may need.
func (s *stage) checkExecutions() ([]string, error) {
	if err := s.checkDistinct(); err != nil || s.Revert || s.command != nil {
		return nil, err
	}
	secrets := map[string]bool{}
	s.histories = map[string]*engine.History{}
	s.isPublic = true
	bundled := len(byRecipe(s.executions)) > 1
	var declared *model.Declared
	for i, e := range s.executions {
		program, err := s.compileToCheck(e)
		if _, changed := errors.AsType[*pin.Changed](err); changed {
			return nil, err
		} else if err != nil {
			problems := diag.Problems(err)
			if len(problems) > 1 {
				err = fmt.Errorf("%w (and %d more)", &problems[0], len(problems)-1)
			}
			return nil, fmt.Errorf("the stream's records for %s are not valid: %w", label(e.target.Execution), err)
		}
		if s.histories[e.target.Host] == nil {
			s.histories[e.target.Host] = new(engine.History)
		}
		engine.Expect(program, model.Sources{}, &s.secrets, s.histories[e.target.Host])
		e.fetches, s.isPublic = program.Fetches(), s.isPublic && !program.HasSensitive()
		if bundled {
			// Most hosts of a recipe declare the same, and then share it.
			if own := program.Declared(e.target.Recipe); !own.Equal(declared) {
				declared = own
			}
			s.histories[e.target.Host].Declare(declared)
		}
		if i == 0 && !s.checksAgainstAllHosts() {
			e.program = program
		}
		for _, node := range program.AllNodes() {
			for _, path := range node.Secrets {
				secrets[path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(secrets)), nil
}

// checkDistinct refuses two names for one machine, which a filter that edits addresses can make.
func (r *request) checkDistinct() error {
	type place struct{ recipe, route string }
	hosts := map[place]string{}
	for _, e := range r.executions {
		at := place{e.target.Recipe, route(e.target.SSH)}
		if other, taken := hosts[at]; taken {
			return fmt.Errorf("the targets %s and %s have the same address and port: drop one of them", other, e.target.Host)
		}
		hosts[at] = e.target.Host
	}
	return nil
}

func route(s *stream.SSH) string {
	if s == nil {
		return ""
	}
	return fmt.Sprintf("%q %d %q %s", strings.ToLower(s.Address), s.Port, s.ProxyCommand, route(s.Jump))
}

// A run id names a directory on the target.
var runID = regexp.MustCompile(`^[^/.\x00-\x1f][^/\x00-\x1f]*$`)

func checkTarget(t stream.Target) error {
	switch {
	case t.Recipe == "" || t.Host == "":
		return errors.New(`it needs "recipe" and "host"`)
	case !runID.MatchString(t.RunID) || len(t.RunID) > 255:
		return errors.New(`"run_id" must be a file name that does not start with a dot`)
	case t.SSH == nil && t.Host != "localhost":
		return fmt.Errorf(`without "ssh" it means this machine, so its host must be "localhost", not %q`, t.Host)
	}
	for hop := t.SSH; hop != nil; hop = hop.Jump {
		switch {
		case hop.Address == "" || hop.User == "":
			return errors.New(`"ssh" needs "address" and "user"`)
		case hop.Port < 1 || hop.Port > 65535:
			return errors.New(`"port" must be from 1 to 65535`)
		case !filepath.IsAbs(hop.KnownHosts):
			return errors.New(`"known_hosts" must be an absolute path`)
		case hop.Jump != nil && hop.ProxyCommand != "":
			return errors.New(`"ssh" cannot have both "jump" and "proxy_command"`)
		}
	}
	return nil
}

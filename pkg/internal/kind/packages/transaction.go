package packages

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// transaction installs or removes some packages.
type transaction struct {
	access
	packages               []standing
	remove, purge, refresh bool
	recommends             *bool
	// file is installed in place of what the lists offer, from a copy under stateDir.
	file     *packageFile
	stateDir string
	// keepHeld are released for as long as it takes.
	keepHeld []wanted
	// joined says that it does the work of several resources.
	joined bool
}

func (t transaction) wanted() (all []wanted) {
	for _, st := range t.packages {
		all = append(all, st.wanted)
	}
	return all
}

func (t transaction) Predict(h *host.State) {
	predictRecords(h, func(records map[string][]Package) {
		for _, st := range t.packages {
			kept := slices.DeleteFunc(slices.Clone(records[st.name]), func(p Package) bool { return t.manager.isArch(p.Arch, st.arch) })
			if !t.remove {
				kept = append(kept, Package{Name: st.name, Arch: st.arch, Version: st.version, Status: Installed, Held: t.keepHeld != nil})
			}
			records[st.name] = kept
		}
	})
}

func (transaction) Undo(*host.State) change.Undo { return nil }

func (t transaction) Perform(target change.Target) (change.Report, error) {
	notes, err := t.perform(runner{t.access, target})
	if verb := "install"; err != nil {
		if t.remove {
			verb = "remove"
		}
		err = fmt.Errorf("cannot %s %s: %w", verb, describe(t.wanted()), err)
	}
	return change.Report{BringsUnits: true, Notes: notes}, err
}

func (t transaction) perform(r runner) (notes []string, err error) {
	if !t.root {
		return nil, change.Untouched(errNotRoot)
	}
	if err := t.refreshIfDue(r); err != nil {
		return nil, change.Untouched(err)
	}
	path := ""
	if t.file != nil {
		defer discardUpload(r.target, t.stateDir)
		if path, err = t.file.upload(r.target, t.stateDir); err != nil {
			return nil, change.Untouched(err)
		}
	}
	if err := r.setHold(t.keepHeld, false); err != nil {
		return nil, err
	}
	notes, err = t.transact(r, path)
	if change.IsIndeterminate(err) {
		return nil, err
	}
	return notes, errors.Join(err, r.setHold(t.keepHeld, true))
}

func (t transaction) refreshIfDue(r runner) error {
	due := r.sourcesEdited() || t.refresh && !r.target.Log.Marked(refreshed)
	// Dnf notices by itself that a repository's file has changed.
	if !due && !t.remove && t.before.manager == "apt" {
		times, err := r.listTimes()
		if err != nil {
			return err
		}
		due = times.reconfigured
	}
	if !due {
		return nil
	}
	return r.refresh(false)
}

func (t transaction) transact(r runner, path string) (notes []string, err error) {
	after, err := t.attempt(r, path)
	// Whatever stopped an install before it changed a package, fresher lists may cure it.
	if err != nil && !t.remove && !t.joined && t.leftAsBefore(after) && !errors.Is(err, errLocked) && !r.target.Log.Marked(refreshAllTried) {
		// One broken source fails a refresh, while the others may well have the package.
		refreshErr := r.refresh(true)
		if after, err = t.attempt(r, path); err != nil && refreshErr != nil {
			err = blameRefresh(err, refreshErr)
		}
	}
	if after.records == nil {
		return nil, err
	}
	if err != nil && t.joined {
		return t.takeBack(r, after, err)
	}
	switch note := t.alsoRemoved(after); {
	case note == "":
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w\n%s", err, note)
	default:
		return []string{note}, nil
	}
}

// blameRefresh puts the refresh's failure first where lists that could not be had may be all that is wrong.
func blameRefresh(err, refreshErr error) error {
	if _, is := errors.AsType[unavailable](err); is {
		return change.Untouched(fmt.Errorf("%w\nby the lists that the host has, %v", refreshErr, err))
	}
	return fmt.Errorf("%w\n%v", err, refreshErr)
}

func (t transaction) leftAsBefore(after installed) bool {
	return after.records != nil && maps.Equal(after.onDisk(), t.before.onDisk())
}

// attempt returns the database as it leaves it, without records if that cannot be told.
func (t transaction) attempt(r runner, path string) (after installed, err error) {
	commands := [][]string{t.manager.remove(t.wanted(), t.purge)}
	if !t.remove {
		commands = t.manager.install(t, path)
	}
	if !t.remove && t.file == nil {
		if err := t.checkOffered(r); err != nil {
			return t.before, change.Untouched(err)
		}
	}
	for _, argv := range commands {
		if err = r.do(argv); err != nil {
			break
		}
	}
	if change.IsIndeterminate(err) {
		return after, err
	}
	after, readErr := r.database()
	if readErr != nil {
		return installed{}, errors.Join(err, readErr)
	}
	if change.IsUntouched(err) && !t.leftAsBefore(after) {
		// An earlier command went through, so the failure must lose its mark.
		err = errors.New(err.Error())
	}
	return after, err
}

// unavailable says why the package lists do not offer a package.
type unavailable string

func (u unavailable) Error() string { return string(u) }

// checkOffered fails unless each name is that of a real package.
func (t transaction) checkOffered(r runner) error {
	text, err := r.ask(t.manager.query(t.wanted()))
	if err != nil {
		return err
	}
	o := offersOf(t.manager.parseOffers(text))
	for _, w := range t.wanted() {
		if o.has(t.manager, w) {
			continue
		}
		var versions []string
		for _, p := range o.matching(t.manager, w) {
			versions = append(versions, p.Version)
		}
		why := "there is no such version (choose from " + strings.Join(slices.Compact(versions), ", ") + ")"
		if versions == nil {
			if why, err = t.manager.whyUnknown(r, w); err != nil {
				return err
			}
		}
		if len(t.packages) > 1 {
			why = w.String() + ": " + why
		}
		return unavailable(why)
	}
	return nil
}

// alsoRemoved returns a note on the other packages that the manager removed.
func (t transaction) alsoRemoved(after installed) string {
	var gone []string
	for _, p := range t.before.lacking(after) {
		if !slices.ContainsFunc(t.packages, func(st standing) bool { return st.name == p.Name }) {
			gone = append(gone, p.Name)
		}
	}
	if gone == nil {
		return ""
	}
	return "this also removed " + sortedList(gone)
}

package engine

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

func (x *execution) backupResult(status, entryStatus string) stream.BackupResult {
	r := stream.BackupResult{Execution: x.Target.Execution, Status: status}
	for _, p := range x.Program.Backup {
		r.Entries = append(r.Entries, stream.BackupEntry{Path: p, Status: entryStatus})
	}
	return r
}

func (x *execution) planBackup() {
	if len(x.Program.Backup) > 0 {
		x.emit(x.backupResult("planned", "planned"))
	}
}

// backUp copies the declared paths. It must succeed before any resource runs.
func (x *execution) backUp() error {
	if len(x.Program.Backup) == 0 {
		return nil
	}
	progress := x.startStage("backup", len(x.Program.Backup))
	r := x.backupResult("completed", "not_run")
	dir, err := x.session.Changer.BeginBackup(x.Target.RunID)
	r.RunID, r.Directory = &x.Target.RunID, &dir
	for i := 0; i < len(r.Entries) && err == nil; i++ {
		progress.at("", "")
		if err = x.copyEntry(dir, &r.Entries[i]); err != nil {
			r.Entries[i].Status = "failed"
		}
		progress.finished()
	}
	if err == nil {
		err = x.session.Changer.EndBackup(dir)
	}
	if err != nil {
		r.Status = "failed"
		err = fmt.Errorf("the backup failed, so no resource ran: %w; what was copied is kept in %s", err, dir)
	}
	progress.end(tally{failed: err != nil})
	x.emit(r)
	return err
}

func (x *execution) copyEntry(dir string, entry *stream.BackupEntry) error {
	place, err := x.locateBackup(entry.Path)
	if err != nil {
		return err
	}
	switch place.Type {
	case host.Absent:
		entry.Status = "absent"
		return nil
	case host.File, host.Directory, host.Link:
	default:
		return fmt.Errorf("cannot copy %s: it is a %s (take it out of backup.paths)", entry.Path, place.Type)
	}
	// The copy of a link is a link, and a later copy must not go through that to the original.
	for _, other := range x.Program.Backup {
		if below, nested := strings.CutPrefix(entry.Path, other+"/"); nested {
			if above, err := x.locateBackup(other); err != nil || above.Type != host.Directory || place.Path != above.Path+"/"+below {
				return fmt.Errorf("cannot copy %s: it lies behind a symlink that is copied with %s (name its real path instead)", entry.Path, other)
			}
		}
	}
	if host.Within(dir, place.Path) {
		return fmt.Errorf("cannot copy %s: the backups themselves are kept in it (name what is below it instead)", entry.Path)
	}
	destination, err := x.session.Changer.CopyToBackup(dir, entry.Path, place.Entry)
	if entry.Kind = new(string(place.Type)); err == nil {
		entry.Status, entry.Destination = "backed_up", &destination
	}
	return err
}

func (x *execution) locateBackup(p string) (place host.Place, err error) {
	all := func(q *host.Query) {
		for _, declared := range x.Program.Backup {
			q.Entry(declared)
		}
	}
	err = x.observing(all)(func() (err error) { place, err = x.state.Locate(p); return err })
	return place, err
}

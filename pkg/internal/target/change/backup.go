package change

import (
	"path"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Backup is one run's directory of copies.
type Backup struct {
	Dir     string
	changer *Changer
}

// BeginBackup makes the directory for a run's copies. The Backup is valid also after an error.
func (c *Changer) BeginBackup(runID string) (Backup, error) {
	b := Backup{Dir: path.Join(c.self.StateDir(), "backups", runID), changer: c}
	_, err := await(c.call("backup_begin", b.Dir), "create "+b.Dir)
	return b, err
}

// Copy copies e, which the recipe named as declared, and returns where to.
func (b Backup) Copy(declared string, e host.Entry) (string, error) {
	destination := path.Join(b.Dir, declared)
	_, err := await(b.call("backup", e.Dir(), e.Name(), string(e.Type), destination), "copy "+declared+" to "+b.Dir)
	return destination, err
}

// End flushes the copies to disk.
func (b Backup) End() error {
	_, err := await(b.call("backup_end", b.Dir), "flush "+b.Dir)
	return err
}

func (b Backup) call(function string, args ...string) *shell.Call {
	return b.changer.session.Send(shell.Request{Function: function, Args: args, Patience: shell.Unmeasured})
}

package change

import (
	"path"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// BeginBackup makes the directory for a run's copies. It returns its path also after an error.
func (c *Changer) BeginBackup(runID string) (dir string, err error) {
	dir = path.Join(c.self.StateDir(), "backups", runID)
	_, err = await(c.call("backup_begin", dir), "create "+dir)
	return dir, err
}

// CopyToBackup copies e, which the recipe named as declared, and returns where to.
func (c *Changer) CopyToBackup(dir, declared string, e host.Entry) (string, error) {
	destination := path.Join(dir, declared)
	_, err := await(c.copying("backup", e.Dir(), e.Name(), string(e.Type), destination), "copy "+declared+" to "+dir)
	return destination, err
}

// EndBackup flushes the copies to disk.
func (c *Changer) EndBackup(dir string) error {
	_, err := await(c.copying("backup_end", dir), "flush "+dir)
	return err
}

// copying sends a request that may take any time.
func (c *Changer) copying(function string, args ...string) *shell.Call {
	return c.session.Send(shell.Request{Function: function, Args: args, Patience: shell.Unmeasured})
}

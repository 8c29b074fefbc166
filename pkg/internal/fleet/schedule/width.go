package schedule

import (
	"fmt"
	"syscall"

	"github.com/sinter/sinter/pkg/stream"
)

const (
	// maxWidth is the most that --parallel allows.
	maxWidth = 1000
	// filesReserved is the number of open files that a stage needs apart from its hosts.
	filesReserved = 24
	// filesPerHost covers a connection, the agent, a key or known_hosts, and a source file.
	// A ProxyCommand adds its process and its pipes.
	filesPerHost, filesPerProxy = 4, 5
)

// width returns the number of hosts to work on at a time. It lowers what was asked for, with
// a warning, to what the limit on open files allows: a host had better wait than fail halfway.
func (s *stage) width() int {
	width := max(s.Parallel, 1)
	if s.batches != nil {
		width = 1
		for _, b := range s.batches {
			width = max(width, min(len(b.hosts), maxWidth))
		}
		if s.Parallel > 0 {
			width = min(width, s.Parallel)
		}
	}
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return width
	}
	each := filesPerHost
	for _, e := range s.executions {
		for hop := e.target.SSH; hop != nil; hop = hop.Jump {
			if hop.ProxyCommand != "" {
				each = filesPerHost + filesPerProxy
			}
		}
	}
	wanted := min(width, len(s.hostNames()))
	needed := filesReserved + each*wanted
	if wanted <= 1 || limit.Cur >= uint64(needed) {
		return width
	}
	width = max(1, (int(limit.Cur)-filesReserved)/each)
	s.out.emit(stream.Warning{Message: fmt.Sprintf("working on %d hosts at a time, not %d: this process may open only %d files (raise ulimit -n to %d)", width, wanted, limit.Cur, needed+1)})
	return width
}

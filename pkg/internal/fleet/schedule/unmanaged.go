package schedule

import (
	"github.com/sinter/sinter/pkg/internal/capture/unmanaged"
	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/stream"
)

// unmanagedOf adds a program to what is declared of its host, and returns its job's part in --unmanaged, if that is given.
func (s *stage) unmanagedOf(e *execution, h *host, program *model.Program) *engine.Unmanaged {
	if s.Unmanaged == "" || s.Mode != stream.ModeAudit {
		return nil
	}
	if h.declared == nil {
		h.declared = unmanaged.New()
	}
	h.declared.Expect(program)
	part := &engine.Unmanaged{Lister: h.declared, IsLast: e == h.executions[len(h.executions)-1], IsDrift: s.Unmanaged == "drift"}
	if part.IsLast {
		h.declared = nil
	}
	return part
}

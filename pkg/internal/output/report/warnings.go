package report

import (
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/stream"
)

func (o Output) warn(w stream.Warning) {
	message := (&diag.Problem{At: diag.Position{File: w.File, Line: w.Line, Column: w.Column}, Message: w.Message}).Error()
	if w.Host != "" {
		message = "[" + Name(w.Execution) + "] " + message
	}
	p := printer{color: o.Color}
	p.paint(yellow, "warning: "+message)
	p.blank()
	o.complain(&p)
}

package terminal

import (
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// Facts is the [report.Format] of `sinter facts`: a line for each fact, under the name that an expression uses.
type Facts struct {
	Screen
	sheets map[*report.Execution]*printer
}

// Follow shows progress and warnings while the hosts are asked.
func (f *Facts) Follow(line stream.Line) error {
	return f.follow(line, false, func() error { return nil })
}

// Take implements [report.Format].
func (f *Facts) Take(e *report.Execution) {
	if f.sheets == nil {
		f.sheets = map[*report.Execution]*printer{}
	}
	p := f.Out.printer()
	f.sheets[e] = p
	all, _ := document.RawJSON(e.FactValues.Facts) // a host that was not reached has none
	lines, width := flatten("", all), 0
	for _, fact := range lines {
		width = max(width, utf8.RuneCountInString(fact.Name))
	}
	for _, fact := range lines {
		shown := fact.Value.Text
		if shown == "" {
			shown = string(fact.Value.JSON())
		}
		p.line("%-*s  %s", width, fact.Name, shown)
	}
}

// flatten lists what a map holds at any depth, by dotted names.
func flatten(prefix string, v value.Value) (leaves []value.Field) {
	for _, f := range v.Fields {
		if f.Name = prefix + f.Name; len(f.Value.Fields) == 0 {
			leaves = append(leaves, f)
		} else {
			leaves = append(leaves, flatten(f.Name+".", f.Value)...)
		}
	}
	return leaves
}

// Finish implements [report.Format].
func (f *Facts) Finish() error {
	for i, e := range f.Run.Executions {
		p := f.Out.printer()
		if f.Run.Fleet() {
			if i > 0 {
				p.blank()
			}
			p.line("== %s (%s) ==", e.Target.Host, e.Address())
		}
		p.Write(f.sheets[e].Bytes())
		p.lines("", e.Remarks())
		if err := p.send(f.Out); err != nil {
			return err
		}
		if f.Run.Fleet() {
			f.Err.executionError(e)
		}
	}
	return nil
}

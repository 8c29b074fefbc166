package markdown

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/output/report"
)

// sectionNouns says what an entry is, in place of a title above it.
var sectionNouns = map[report.Section]string{
	report.Resources: "", report.Reloads: "", report.Unmanaged: "", report.Handlers: "handler", report.PendingHandlers: "pending handler",
}

// entry folds a diff, and shows all else at once.
func (p *page) entry(e report.Entry) string {
	if len(e.Diff) == 0 {
		return p.headline(e, "**", "**", code) + "\n\n" + block("", p.cut(e.Lines()))
	}
	added, removed := 0, 0
	for i, line := range e.Diff {
		if strings.HasPrefix(line, "+") && !report.NamesFile(e.Diff, i) {
			added++
		} else if strings.HasPrefix(line, "-") {
			removed++
		}
	}
	open := ""
	if e.Word != report.WordChanged && e.Word != report.WordDrift {
		open = " open"
	}
	diff := e.Diff
	e.Diff = nil
	return fmt.Sprintf("<details%s><summary>%s (+%d -%d)</summary>\n\n%s%s</details>\n\n",
		open, p.headline(e, "<b>", "</b>", codeInHTML), added, removed, block("", p.cut(e.Lines())), block("diff", p.cut(diff)))
}

// headline is an entry's first line, in Markdown or in HTML. Its word and section are Sinter's own.
func (p *page) headline(e report.Entry, bold, unbold string, quote func(string) string) string {
	noun, known := sectionNouns[e.Section]
	if !known {
		noun = string(e.Section)
	}
	line := bold + strings.TrimSpace(noun+" "+string(e.Word)) + unbold + " " + quote(p.cutLine(e.Label))
	if about := strings.TrimSpace(e.Type + " " + e.Subject); about != "" {
		line += " · " + quote(p.cutLine(about))
	}
	return line
}

// names lists as many hosts as a share has room for.
func (p *page) names(names []string) string {
	var list strings.Builder
	for i, name := range names {
		quoted := code(p.cutLine(name))
		if i > 0 && list.Len()+len(quoted) > p.share {
			return fmt.Sprintf("%s and %d more", &list, len(names)-i)
		}
		if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(quoted)
	}
	return list.String()
}

// cut keeps as many lines as a share has room for, and counts the rest.
func (p *page) cut(lines []string) []string {
	var kept []string
	size := 0
	for i, line := range lines {
		line = p.cutLine(line)
		if size += len(line) + 1; i > 0 && size > p.share {
			return append(kept, "... and "+report.Plural(len(lines)-i, "more line"))
		}
		kept = append(kept, line)
	}
	return kept
}

func (p *page) cutLine(line string) string {
	if len(line) <= p.share {
		return line
	}
	return strings.ToValidUTF8(line[:p.share], "") + "..."
}

package listing

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

func (d *Document) writeJSON(out *bytes.Buffer) error {
	data, err := text.JSON(d)
	out.Write(data)
	return err
}

var withheldWords = map[string]string{"secret": "<secret>", "vault": "<vaulted>", "password": "<redacted>"}

func (d *Document) writeText(out *bytes.Buffer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(text.Escape(cell), "\t", `\t`)
		}
		fmt.Fprintln(table, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
	}
	for _, h := range d.Hosts {
		row("host " + h.Name)
		for _, f := range h.fields() {
			row("  "+f.name, f.text)
		}
		for _, v := range h.Vars {
			row("  vars."+v.Name, "from "+v.From, string(v.Value)+withheldWords[v.Withheld])
		}
	}
	for _, g := range d.Groups {
		row("group " + g.Name)
		if len(g.Children) > 0 {
			row("  children", strings.Join(g.Children, ", "))
		}
		if len(g.Hosts) > 0 {
			row("  hosts", strings.Join(g.Hosts, ", "))
		}
	}
	row(fmt.Sprintf("ok: %d host(s), %d group(s)", len(d.Hosts), len(d.Groups)))
	table.Flush()
}

type field struct{ name, text string }

// fields lists what is set of a host, its vars aside.
func (h InventoryHost) fields() []field {
	var all []field
	add := func(name string, text *string) {
		if text != nil {
			all = append(all, field{name, *text})
		}
	}
	add("address", h.Address)
	if h.Port != nil {
		add("port", new(strconv.Itoa(*h.Port)))
	}
	add("user", h.User)
	add("known_hosts", h.KnownHosts)
	add("identity_files", unlessZero(strings.Join(h.IdentityFiles, ", ")))
	add("unreachable", h.Unreachable)
	add("groups", unlessZero(strings.Join(h.Groups, ", ")))
	return all
}

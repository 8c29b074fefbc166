package survey

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind/packages"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// These are bits of rpm's FILEFLAGS.
const rpmMissingOK, rpmGhost = 1 << 3, 1 << 6

func parseRpm(r shell.Reply) *database {
	d := newDatabase()
	d.readRpmPackages(r)
	for _, row := range rows(r, "paths", "\t", 8) {
		flags, _ := strconv.Atoi(row[1])
		mode, _ := strconv.ParseUint(row[2], 8, 32)
		p := d.ship(row[7], row[0])
		p.ghost, p.optional = flags&rpmGhost != 0, flags&(rpmGhost|rpmMissingOK) != 0
		if !p.ghost {
			p.digest, p.original = row[5], &Entry{Mode: uint32(mode) & 0o7777, Owner: row[3], Group: row[4], Target: row[6]}
		}
	}
	data, _ := r.Part("scripts")
	for _, record := range slices.Sorted(strings.SplitSeq(string(data), "\n>>>>")) {
		owner, text, _ := strings.Cut(record, "\n")
		d.readScript(owner, text)
	}
	for _, row := range rows(r, "presets", "", 2) {
		if len(row) == 2 {
			d.presetsToAsk = append(d.presetsToAsk, row[0])
		} else {
			d.notePreset(row[0], row[1], row[2])
		}
	}
	return d
}

func (d *database) notePreset(unit, state, preset string) {
	if state == "enabled" && preset == "disabled" || state == "disabled" && preset == "enabled" {
		d.presets[unit] = state == "enabled"
	}
}

func (d *database) readRpmPackages(r shell.Reply) {
	// A transaction's id is the time at which it began.
	ends, transactions := map[float64]float64{}, map[string]float64{}
	for _, row := range rows(r, "packages", "\t", 7) {
		start, _ := strconv.ParseFloat(row[3], 64)
		end, _ := strconv.ParseFloat(row[4], 64)
		ends[start], transactions[row[0]] = max(ends[start], end), start
		d.packages[row[0]] = &installed{
			Package:  Package{Name: row[0], Version: row[2]},
			provides: strings.Split(row[5], ","),
			needs:    strings.Split(strings.TrimSuffix(row[6], ","), ","),
		}
	}
	for _, start := range sortedKeys(ends) {
		d.history.runs = append(d.history.runs, span{start, ends[start]})
		d.history.last = ends[start] + 1
	}
	for _, row := range rows(r, "reasons", "\t", 3) {
		if p := d.packages[row[0]]; p != nil {
			// Dnf 4 says user, group, dependency or weak-dependency, and dnf 5 the same with capitals.
			reason, origin := strings.ToLower(row[1]), strings.TrimPrefix(row[2], "@")
			p.manual = !strings.HasSuffix(reason, "dependency")
			p.base = origin == "anaconda" || transactions[p.Name] == transactions["basesystem"] || transactions[p.Name] == transactions["filesystem"]
			p.Local = !p.base && (origin == "commandline" || origin == "")
		}
	}
	// An upgrade hides that one of these came with the system.
	for _, name := range []string{"basesystem", "filesystem", "dnf", "dnf5", "yum", "rpm", "systemd"} {
		if p := d.packages[name]; p != nil {
			p.base = true
		}
	}
	for _, name := range packages.LockedByDnf(r.Text("locks4"), r.Text("locks5")) {
		if p := d.packages[name]; p != nil {
			p.Held = true
		}
	}
}

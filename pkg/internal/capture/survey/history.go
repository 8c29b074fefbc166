package survey

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// history says when the package manager was at work, which is how a file that
// a script wrote is told from the same file after somebody has edited it.
type history struct {
	// runs are known to the second. They are in order.
	runs []span
	// unpacked holds when each package's files arrived, for the time before the first run on record.
	unpacked map[string]float64
	// last is when the manager last did anything.
	last float64
	// copied is when the whole system was last copied, as from an image or a backup, which touches every inode.
	copied float64
}

type span struct{ start, end float64 }

// configureTime is how long after a package was unpacked its script may have run.
const configureTime = 10 * 60

// surelyDuring reports whether a time lies well inside a run.
func (h history) surelyDuring(t float64) bool {
	return slices.ContainsFunc(h.runs, func(run span) bool { return run.start+1 <= t && t < run.end })
}

// perhapsDuring reports whether a time may lie inside a run.
func (h history) perhapsDuring(t float64) bool {
	switch {
	case t > h.last:
		return false
	case len(h.runs) > 0 && t >= h.runs[0].start:
		return slices.ContainsFunc(h.runs, func(run span) bool { return run.start <= t && t < run.end+1 })
	}
	for _, at := range h.unpacked {
		if at-60 <= t && t < at+configureTime {
			return true
		}
	}
	return false
}

// touchedByHand reports whether an inode's time is neither that of a run nor that of a copy.
func (h history) touchedByHand(t float64) bool { return t > h.copied && !h.perhapsDuring(t) }

// logLine is one line of dpkg's log. Its time is that of the wall clock, read as UTC.
type logLine struct {
	wall         float64
	action, name string
}

// dpkgHistory also returns the packages that were first installed after the system was.
func dpkgHistory(r shell.Reply) (h history, later map[string]bool) {
	h.unpacked = map[string]float64{}
	for _, row := range rows(r, "unpacked", " ", 3) {
		at, _ := strconv.ParseFloat(row[0], 64)
		if touched, _ := strconv.ParseFloat(row[1], 64); touched > at+60 {
			h.copied = max(h.copied, touched)
		}
		if name, isList := strings.CutSuffix(row[2], ".list"); isList {
			h.unpacked[withoutArch(name)] = at
		} else {
			h.last = at
		}
	}
	var log []logLine
	for _, row := range rows(r, "log", "", 4) {
		if at, err := time.Parse(time.DateTime, row[0]+" "+row[1]); err == nil {
			log = append(log, logLine{float64(at.Unix()), row[2], withoutArch(row[3])})
		}
	}
	slices.SortStableFunc(log, func(a, b logLine) int { return int(a.wall - b.wall) })

	const installerTime = 60 * 60
	later = map[string]bool{}
	systemInstalled, configured := 0.0, true
	for i, offset := range zoneOffsets(log, h.unpacked) {
		line := log[i]
		switch at := line.wall - offset; {
		case line.action == "install" && line.name == "base-files":
			systemInstalled = at + installerTime
		case line.action == "install":
			later[line.name] = systemInstalled < at
		case line.action == "startup" && (configured || at > h.runs[len(h.runs)-1].start+configureTime):
			// Apt starts dpkg once to unpack and again to configure, which is one run here.
			h.runs, configured = append(h.runs, span{at, at}), false
		case line.action == "status" && len(h.runs) > 0:
			h.runs[len(h.runs)-1].end, configured = at, true
		}
	}
	return h, later
}

// zoneOffsets returns how far each line's clock was from UTC. The log does not say, and the
// zone may have changed since. But a package's list of files is as old as its last line of unpacking.
func zoneOffsets(log []logLine, unpacked map[string]float64) []float64 {
	const step, most = 15 * 60, 14 * 60 * 60
	offsets, seen := make([]float64, len(log)), map[string]bool{}
	// A run's lines take the offset of its own packages, or else that of the next run.
	offset, runEnd := math.NaN(), len(log)
	for i, line := range slices.Backward(log) {
		if (line.action == "install" || line.action == "upgrade") && !seen[line.name] {
			seen[line.name] = true
			if found := math.Round((line.wall-unpacked[line.name])/step) * step; math.Abs(found) <= most {
				offset = found
			}
		}
		if startsRun := line.action == "startup" && line.name == "archives"; (startsRun || i == 0) && !math.IsNaN(offset) {
			for ; runEnd > i; runEnd-- {
				offsets[runEnd-1] = offset
			}
		}
	}
	return offsets
}

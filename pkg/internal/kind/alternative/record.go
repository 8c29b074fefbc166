package alternative

import (
	"cmp"
	_ "embed"
	"path"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed read.sh
var readScript string

// records asks for the lines of an alternative's record. In Debian's and in Red Hat's the first is auto or manual.
var records = &host.Probe[[]string]{
	Script: readScript,
	Request: func(_ *host.State, names []string) shell.Request {
		return shell.Request{Function: "alternatives", Args: names}
	},
	Parse: func(_ *host.State, r shell.Reply, names []string, answer func(string, []string, error)) {
		for i, key := range names {
			answer(key, strings.Split(r.Text(strconv.Itoa(i)), "\n"), nil)
		}
	},
	Empty: func(string) []string { return []string{""} },
}

// registered returns the paths that can be selected. Among a record's other paths, they are those that a priority follows.
func registered(record []string) (paths []string) {
	for i := 1; i < len(record); i++ {
		if _, err := strconv.Atoi(record[i]); err != nil {
			continue
		}
		line := record[i-1]
		if strings.HasPrefix(line, "@") {
			// Red Hat's record may put @FAMILY@ before the path.
			_, line, _ = strings.Cut(line[1:], "@")
		}
		if path.IsAbs(line) {
			paths = append(paths, line)
		}
	}
	return paths
}

// choice is what an alternative points to, and whether somebody has chosen that.
type choice struct {
	Path   string `json:"path"`
	Manual bool   `json:"manual"`
}

// satisfies takes any automatic choice for another.
func (c choice) satisfies(want choice) bool { return c == want || !c.Manual && !want.Manual }

func (n name) current(s *host.State) (c choice, record []string, err error) {
	place, placeErr := s.Locate(n.link())
	if record, err = records.Get(s, string(n)); err != nil || placeErr != nil {
		return c, nil, cmp.Or(err, placeErr)
	}
	return choice{place.Target, record[0] == "manual"}, record, nil
}

package survey

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

func TestUnitsThatDepartFromTheirPresetAreFoundWithOldAndNewSystemd(t *testing.T) {
	stateAndPreset := map[string][2]string{
		"on.service": {"enabled", "disabled"}, "off.service": {"disabled", "enabled"}, "default.service": {"enabled", "enabled"},
	}
	for version, row := range map[int]string{239: "%[1]s %[2]s\n", 252: "%s %s %s\n"} {
		var listed string
		for name, is := range stateAndPreset {
			listed += fmt.Sprintf(row, name, is[0], is[1])
		}
		s := &Survey{state: &host.State{Systemd: true}, entries: map[string]*Entry{}}
		s.database = parseRpm(shell.Reply{Parts: []shell.Part{{Label: "presets", Data: []byte(listed)}}})
		for name, is := range stateAndPreset {
			s.database.ship("/usr/lib/systemd/system/"+name, "app")
			if link := unitDir + "/multi-user.target.wants/" + name; is[0] == "enabled" {
				s.entries[link] = &Entry{Path: link, Type: Link}
			}
		}
		names := s.unitsOfInterest()
		var shown []string
		for _, name := range names {
			is := stateAndPreset[name]
			shown = append(shown, fmt.Sprintf("Id=%s\nLoadState=loaded\nUnitFileState=%s\nUnitFilePreset=%s", name, is[0], is[1]))
		}
		if err := s.takeUnits(names, shell.Reply{Parts: []shell.Part{{Data: []byte(strings.Join(shown, "\n\n"))}}}); err != nil {
			t.Fatal(err)
		}
		s.findUnits()
		var found []string
		for _, u := range s.Units {
			found = append(found, u.Name+" "+u.state)
		}
		if !slices.Equal(found, []string{"off.service disabled", "on.service enabled"}) {
			t.Errorf("systemd %d: found %q", version, found)
		}
	}
}

package survey

import (
	"fmt"
	"testing"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

func TestDpkgsRunsAreFoundWhateverTheZoneWas(t *testing.T) {
	at := func(utc string) float64 {
		parsed, err := time.Parse(time.DateTime, utc)
		if err != nil {
			t.Fatal(err)
		}
		return float64(parsed.Unix())
	}
	// The system was installed before the log begins. The first run was in UTC, and the second two hours east of it.
	h, later := dpkgHistory(shell.Reply{Parts: []shell.Part{
		{Label: "unpacked", Data: fmt.Appendf(nil, "%f %f libc6:amd64.list\n%f %[3]f nginx.list\n%f %[4]f tree.list\n%f %[5]f status\n",
			at("2020-01-01 00:00:00"), at("2021-01-01 00:00:00"), at("2024-03-01 10:00:01"), at("2024-06-01 10:00:01"), at("2024-06-01 10:00:09")+0.5)},
		{Label: "log", Data: []byte(`2024-06-01 12:00:00 startup archives unpack
2024-06-01 12:00:01 install tree:amd64 <none> 2
2024-06-01 12:00:03 startup packages configure
2024-06-01 12:00:09 status installed tree:amd64 2
2024-03-01 10:00:00 startup archives unpack
2024-03-01 10:00:01 upgrade nginx:amd64 1 2
2024-03-01 10:00:20 status installed nginx:amd64 2
`)},
	}})
	if !later["tree"] || later["nginx"] {
		t.Errorf("installed later: %v", later)
	}
	// The system was copied in 2021.
	for when, want := range map[string]bool{"2020-12-31 23:59:00": false, "2022-01-01 00:00:00": true, "2024-03-01 10:00:10": false} {
		if h.touchedByHand(at(when)) != want {
			t.Errorf("%s: touched by hand is not %t", when, want)
		}
	}
	for _, c := range []struct {
		when            float64
		surely, perhaps bool
	}{
		{at("2020-01-01 00:02:00"), false, true},
		{at("2020-01-02 00:00:00"), false, false},
		{at("2024-03-01 10:00:10"), true, true},
		{at("2024-03-01 10:00:20"), false, true},
		{at("2024-03-01 10:00:30"), false, false},
		{at("2024-06-01 10:00:03"), true, true},
		{at("2024-06-01 10:00:09") + 0.7, false, false},
		{at("2024-06-01 12:00:05"), false, false},
	} {
		if surely, perhaps := h.surelyDuring(c.when), h.perhapsDuring(c.when); surely != c.surely || perhaps != c.perhaps {
			t.Errorf("%s: surely %t, perhaps %t", time.Unix(int64(c.when), 0).UTC(), surely, perhaps)
		}
	}
}

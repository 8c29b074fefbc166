package tree

import (
	"fmt"
	"testing"

	"github.com/sinter/sinter/pkg/internal/syntax/document"
)

func TestAnExcludeThatWouldProtectNothingIsRefused(t *testing.T) {
	for pattern, valid := range map[string]bool{
		"uploads/**": true, "/uploads": true, "srv/www/uploads": true, `\!odd`: true,
		"/srv/www/uploads": false, "!index.html": false,
	} {
		with, err := document.RawJSON(fmt.Appendf(nil, `{"source": "public", "exclude": [%q]}`, pattern))
		if err != nil {
			t.Fatal(err)
		}
		if err := (&spec{Path: "/srv/www"}).Check(with); (err == nil) != valid {
			t.Errorf("%q gives %v", pattern, err)
		}
	}
}

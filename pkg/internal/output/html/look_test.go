package html

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/output/report"
)

func TestEveryWordHasAMarkForReadersWithoutColour(t *testing.T) {
	for _, word := range report.Words {
		if l := looks[word]; l.Mark == "" || !strings.Contains(style, "\n."+l.Tone+" {") {
			t.Errorf("%s looks like %+v", word, l)
		}
	}
}

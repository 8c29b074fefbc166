package statefile

import (
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/stream"
)

func FuzzAValidStateIsValidInTheStream(f *testing.F) {
	f.Add("a:\n  pkg.installed: [pkgs: [x, y]]\n  service.running: [enable: true, watch: [file: /b], order: 1]\n/b:\n  file.managed: [contents: x, mode: 644, require_in: [a], retry: {attempts: 2}]\nc: {cmd.run: [names: [x], unless: y, onfail: [a]]}", "enable=true")
	f.Fuzz(func(t *testing.T, written, word string) {
		var files document.Files
		files.Hold("s.sls", []byte(written))
		loaded, _ := Load(&files, "s.sls", "")
		adHoc, _ := AdHoc("service.running", []string{"nginx", word}, "")
		for _, r := range []*model.Recipe{loaded, adHoc} {
			if r == nil {
				continue
			}
			r.Confined = true
			if x, err := model.Expand(r, nil); err == nil {
				if _, err := model.Compile(&files, x.Records(stream.Execution{})); err != nil {
					t.Error(err)
				}
			}
		}
	})
}

package kind

import (
	"cmp"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Parts is a Resource that is made of others, whose steps run in this order.
// All steps are found before the first has run, so no part may build on another.
type Parts []Resource

// Compare implements [Resource].
func (parts Parts) Compare(s *host.State) (all Comparison, err error) {
	// Every part is asked, so that one round has all the open questions.
	for _, part := range parts {
		c, partErr := part.Compare(s)
		err = cmp.Or(err, partErr)
		all.Differences, all.Contents = append(all.Differences, c.Differences...), append(all.Contents, c.Contents...)
		all.Lists, all.Pins, all.Notes = append(all.Lists, c.Lists...), append(all.Pins, c.Pins...), append(all.Notes, c.Notes...)
		all.Missing = cmp.Or(all.Missing, c.Missing)
		all.Unverifiable = all.Unverifiable || c.Unverifiable
		all.HasSideEffects = all.HasSideEffects || c.HasSideEffects
	}
	return all, err
}

// Steps implements [Resource].
func (parts Parts) Steps(s *host.State, _ Comparison) (all []change.Step, err error) {
	for _, part := range parts {
		c, err := part.Compare(s)
		if err != nil {
			return nil, err
		}
		if len(c.Differences) == 0 && !c.Unverifiable {
			continue
		}
		steps, err := part.Steps(s, c)
		if err != nil {
			return nil, err
		}
		all = append(all, steps...)
	}
	return all, nil
}

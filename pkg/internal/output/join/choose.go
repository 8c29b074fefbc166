package join

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/stream"
)

// maxNamed bounds a list of missing shares.
const maxNamed = 20

func (j *joiner) complain(format string, args ...any) {
	j.problems = append(j.problems, fmt.Sprintf(format, args...))
}

// refusedAlike reports whether every share was refused for one reason, as a single controller would have been.
func refusedAlike(shares []*share) bool {
	return len(shares) > 0 && !slices.ContainsFunc(shares, func(s *share) bool {
		return !errors.Is(s.err, io.EOF) || len(s.refusals) == 0 || s.refusals[0].Failure != shares[0].refusals[0].Failure
	})
}

// choose returns one file for each share of the run, in order, and complains of the others and of those that lack.
func (j *joiner) choose(all []*share) []*share {
	type request struct {
		digest string
		count  int
	}
	requestOf := func(s *share) request { return request{s.shard.Digest, s.shard.Count} }
	var shares []*share
	for _, s := range all {
		if s.shard == nil {
			j.complain("%s %s", s, s.fault())
		} else {
			shares = append(shares, s)
		}
	}
	if shares == nil {
		return nil
	}
	model := commonest(shares, requestOf)
	byIndex := map[int]*share{}
	shares = slices.DeleteFunc(shares, func(s *share) bool {
		switch first := byIndex[s.shard.Index]; {
		case s.shard.Count != model.shard.Count:
			j.complain("%s is of another run than %s: they divide the hosts differently", s, model)
		case s.shard.Digest != model.shard.Digest:
			j.complain("%s is of another run than %s: their recipes, inventories, options or releases of Sinter differ", s, model)
		case first != nil:
			j.complain("%s is repeated in %s", first, s.path)
		default:
			byIndex[s.shard.Index] = s
			return false
		}
		return true
	})
	if lacking := model.shard.Count - len(shares); lacking > 0 {
		var names []string
		for index := 1; len(names) < min(lacking, maxNamed); index++ {
			if byIndex[index] == nil {
				names = append(names, strconv.Itoa(index)+"/"+strconv.Itoa(model.shard.Count))
			}
		}
		if lacking > maxNamed {
			names = append(names, fmt.Sprintf("and %d more", lacking-maxNamed))
		}
		if lacking == 1 {
			j.complain("share %s is missing, so its hosts are not in this report", names[0])
		} else {
			j.complain("shares %s are missing, so their hosts are not in this report", strings.Join(names, ", "))
		}
	}
	slices.SortFunc(shares, func(a, b *share) int { return cmp.Compare(a.shard.Index, b.shard.Index) })
	return shares
}

// chooseRun returns the shares that a host stage has run in the same way, and a run record for all of them.
func (j *joiner) chooseRun(all []*share) (shares []*share, joined stream.Run) {
	runs := map[*share]stream.Run{}
	for _, s := range all {
		var run stream.Run
		if s.err == nil {
			s.err = s.next.Decode(&run)
		}
		if s.err != nil || len(s.refusals) > 0 {
			j.complain("%s %s", s, s.fault())
			continue
		}
		runs[s], shares = run, append(shares, s)
	}
	if shares == nil {
		return nil, joined
	}
	modeOf := func(s *share) stream.Run {
		run := runs[s]
		return stream.Run{Mode: run.Mode, Revert: run.Revert, Diff: run.Diff, Checks: run.Checks, Unmanaged: run.Unmanaged}
	}
	model := commonest(shares, modeOf)
	joined = runs[model]
	joined.Parallel = 0
	shares = slices.DeleteFunc(shares, func(s *share) bool {
		if modeOf(s) != modeOf(model) {
			j.complain("%s is of another run than %s: their host stages had different modes or options", s, model)
			return true
		}
		joined.Parallel += max(runs[s].Parallel, 1)
		return false
	})
	return shares, joined
}

// commonest returns the first share of those whose key most have, so that the odd one out gets the blame.
func commonest[K comparable](shares []*share, key func(*share) K) *share {
	counts := map[K]int{}
	for _, s := range shares {
		counts[key(s)]++
	}
	return slices.MaxFunc(shares, func(a, b *share) int { return cmp.Compare(counts[key(a)], counts[key(b)]) })
}

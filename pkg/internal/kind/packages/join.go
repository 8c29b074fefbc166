package packages

import (
	"reflect"
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/change"
)

// Join implements [change.Joinable]. Only first installs from the lists are joined, since only those can be taken back.
func (t transaction) Join(next change.Action) (change.Joinable, bool) {
	other, is := next.(transaction)
	if !is || !t.onlyAdds() || !other.onlyAdds() || t.refresh != other.refresh || !slices.Equal(t.env, other.env) || !reflect.DeepEqual(t.recommends, other.recommends) {
		return nil, false
	}
	if !t.joined && t.before.anyBroken() {
		// Apt would unpack everything, and only then fail again at the package that it could not finish before.
		return nil, false
	}
	t.packages, t.joined = slices.Concat(t.packages, other.packages), true
	return t, true
}

func (t transaction) onlyAdds() bool {
	return !t.remove && t.file == nil && t.keepHeld == nil && !slices.ContainsFunc(t.packages, func(st standing) bool { return len(st.onDisk) > 0 })
}

// takeBack removes what a joined transaction brought before it failed. The manager chooses its own order, so some
// of that may belong to resources after the one at fault. If all can be removed, the resources then run one by one.
func (t transaction) takeBack(r runner, after installed, failure error) (notes []string, _ error) {
	if brought := after.lacking(t.before); brought != nil {
		if err := r.do(t.manager.takeOut(brought)); change.IsIndeterminate(err) {
			return nil, err
		}
		var err error
		if after, err = r.database(); err != nil {
			return nil, err
		}
		notes = []string{"an install of it together with its neighbours failed, and what that brought was removed again, except for configuration files"}
		// Only dnf gets so far with an upgrade.
		if upgraded := after.atOtherVersions(t.before); upgraded != nil {
			notes = append(notes, "that install also changed the version of "+sortedList(upgraded)+", which was not taken back")
		}
	}
	if after.lacking(t.before) != nil || t.before.lacking(after) != nil {
		// The results say what each resource is left with.
		return nil, failure
	}
	return notes, change.Untouched(failure)
}

package quality

import (
	"fmt"
	"testing"

	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/source"
)

func TestManySmallPartsAreDoneAgainAsOne(t *testing.T) {
	m := Meter{Engine: &engine.Engine{Limits: engine.Limits{Workers: 1, BatchBytes: 1 << 20}}}
	s := survey{listing: &source.Table{}}
	for i := range mostParts + 1 {
		if groups, unneeded := m.groups(s); len(groups)+len(unneeded) > 0 {
			t.Fatalf("%d parts are too many", i)
		}
		s.listing.Files, s.stamps = append(s.listing.Files, source.File{End: 100}), append(s.stamps, fmt.Sprint(i))
		s.current = append(s.current, part{Files: []string{fmt.Sprint(i)}, Records: 1})
	}
	s.current[0].Records = smallPart
	if groups, unneeded := m.groups(s); len(groups) != 1 || len(groups[0]) != mostParts || groups[0][0] != 1 || len(unneeded) != mostParts {
		t.Errorf("the groups are %v, in place of %d parts", groups, len(unneeded))
	}
}

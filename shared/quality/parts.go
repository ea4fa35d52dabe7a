package quality

import (
	"context"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
)

// part is the result of one run, on some files under one definition.
type part struct {
	// Run has the records with findings as its details.
	Run        string `json:"run"`
	Definition string `json:"definition"`
	// Files holds the stamp of each.
	Files   []string                   `json:"files"`
	Records int64                      `json:"records"`
	States  States                     `json:"states"`
	Fields  map[string]run.FieldGrades `json:"fields"`
}

func (m Meter) parts(entityName string) store.Shelf[part] {
	return shelf[part](m, "parts/"+entityKey(entityName))
}

func newPart(t Table, files *source.Table, r run.Run) part {
	states := States{Incomplete: r.Grades.Reasons[string(check.Incomplete)], Invalid: r.Grades.Reasons[string(check.Invalid)]}
	states.Valid = r.Checked - r.Failed
	return part{r.ID, DefinitionID(t.Definition()), stamps(t, files), r.Checked, states, byField(t.Entity, r.Grades.Fields)}
}

// byField names the grades of an entity's judged fields, which are the first of a list.
func byField(e entity.Entity, grades []run.FieldGrades) map[string]run.FieldGrades {
	named := map[string]run.FieldGrades{}
	for i, field := range e.Judged() {
		named[field.Name] = grades[i]
	}
	return named
}

// stamps returns for each file what changes whenever its records may have.
func stamps(t Table, listing *source.Table) []string {
	all, shared := make([]string, len(listing.Files)), store.Digest([]any{t.reading(), listing.Schema})
	for i, file := range listing.Files {
		// An archive can put a file in the place of another with its size and its time, but not with this one.
		var changed unix.Stat_t
		if file.Path != "" && listing.Schema == nil {
			_ = unix.Stat(file.Path, &changed) // Reading it will say what is wrong.
		}
		all[i] = store.Digest([]any{shared, file.Name, file.Version, changed.Ctim.Nano(), file.Object, file.End, file.Partition})
	}
	return all
}

// survey holds a table's parts against its files as they are now.
type survey struct {
	listing *source.Table
	stamps  []string
	// current holds the parts that count. They share no file.
	current []part
	// others holds the rest, the newest first.
	others []part
}

func (m Meter) survey(ctx context.Context, t Table) (survey, error) {
	// In this order, a file that changes in between is not covered.
	stored, err := m.parts(t.Name).All(ctx)
	if err != nil {
		return survey{}, err
	}
	listing, err := m.list(ctx, t)
	if err != nil {
		return survey{}, err
	}
	s, definition := survey{listing: listing, stamps: stamps(t, listing)}, DefinitionID(t.Definition())
	free := s.free(nil)
	for _, entry := range slices.Backward(stored) {
		if p := entry.Value; p.Definition == definition && claim(free, p) {
			s.current = append(s.current, p)
		} else {
			s.others = append(s.others, p)
		}
	}
	slices.Reverse(s.current)
	return s, nil
}

// free returns the stamps of the files that none of some parts has.
func (s survey) free(parts []part) map[string]bool {
	free := make(map[string]bool, len(s.stamps))
	for _, stamp := range s.stamps {
		free[stamp] = true
	}
	for _, p := range parts {
		claim(free, p)
	}
	return free
}

// claim takes a part's files from the free ones, if all of them are.
func claim(free map[string]bool, p part) bool {
	if slices.ContainsFunc(p.Files, func(stamp string) bool { return !free[stamp] }) {
		return false
	}
	for _, stamp := range p.Files {
		delete(free, stamp)
	}
	return true
}

// places returns those in the listing of the files with some stamps.
func (s survey) places(stamps map[string]bool) (places []int) {
	for i, stamp := range s.stamps {
		if stamps[stamp] {
			places = append(places, i)
		}
	}
	return places
}

// What keeps the parts few, and each within a record.
const (
	mostParts      = 256
	smallPart      = 100_000
	mostGroupFiles = 500
)

// groups divides the files that have to be calculated. A group keeps all of a home's workers busy, and is all that a crash can cost.
// Once many small loads have left a part each, those are done again as a few, and returned as unneeded.
func (m Meter) groups(s survey) (groups [][]int, unneeded []part) {
	var kept []part
	for _, p := range s.current {
		if len(s.current) > mostParts && p.Records < smallPart && len(p.Files) < mostGroupFiles/2 {
			unneeded = append(unneeded, p)
		} else {
			kept = append(kept, p)
		}
	}
	limits, bytes := m.Engine.Limits, int64(0)
	for _, place := range s.places(s.free(kept)) {
		if last := len(groups) - 1; last < 0 || bytes >= limits.BatchBytes*int64(max(limits.Workers, limits.Fetches)) || len(groups[last]) == mostGroupFiles {
			groups, bytes = append(groups, nil), 0
		}
		groups[len(groups)-1], bytes = append(groups[len(groups)-1], place), bytes+s.listing.Files[place].End
	}
	return groups, unneeded
}

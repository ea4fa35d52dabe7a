package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
)

// A scan cannot tell which rows fail a keyed rule. So a load that has corrections for one first prepares its tables with only those
// that come before, makes the check, and starts over. Steps that the answer does not change are read back.

// auditOf names a target in a load.
type auditOf struct {
	table int
	audit string
}

// errLocated means that the steps are to be gone through again.
var errLocated = errors.New("failed rows have been looked for")

// ready returns those of some targets that can be applied now: up to the first whose failed rows are yet to be found.
func (t *table) ready(ctx context.Context, due []target) (ready []target, err error) {
	for _, a := range due {
		if !check.Keyed(a.Rule) {
			ready = append(ready, a)
		} else if err = t.stage(ctx); err != nil {
			return nil, err
		} else if _, known := t.located[auditOf{t.index, a.Audit}]; !known {
			t.unlocated = cmp.Or(t.unlocated, &a)
			break
		} else if a.Failed != nil {
			ready = append(ready, a)
		}
	}
	return ready, nil
}

// locate finds the failed rows of one target that waits for them, if there is one. A table comes after those that it refers to.
func (w *work) locate(ctx context.Context, tables ...*table) error {
	waiting := slices.DeleteFunc(slices.Clone(tables), func(t *table) bool { return t.unlocated == nil })
	if len(waiting) == 0 {
		return nil
	}
	t := waiting[max(0, slices.IndexFunc(waiting, func(t *table) bool {
		return t.unlocated.Rule.Kind == rule.Unique || !slices.ContainsFunc(t.entity.References, func(to entity.Reference) bool {
			return slices.ContainsFunc(waiting, func(other *table) bool { return other.Into == to.Entity })
		})
	}))]
	failed, err := t.locateOne(ctx, *t.unlocated)
	if err != nil {
		return fmt.Errorf("%s: %w", t.Into, err)
	} else if w.located == nil {
		w.located = map[auditOf]check.Positions{}
	}
	w.located[auditOf{t.index, t.unlocated.Audit}] = failed
	return errLocated
}

func (t *table) locateOne(ctx context.Context, a target) (check.Positions, error) {
	c := t.planRule(a.step, a.Rule)
	if err := t.scan(ctx, "locate-"+a.Audit, []*planned{&c}); err != nil || c.Failed == 0 {
		return nil, err
	}
	return once(ctx, t, "located-"+a.Audit, func() (check.Positions, error) {
		failed, err := t.failedPositions(ctx, c.Run, c.input, "")
		if err == nil && c.input == t.Deduped {
			failed, err = t.withDuplicates(ctx, failed, a.Rule)
		}
		return check.PackPositions(failed), err
	})
}

// withDuplicates adds to some rows those that were dropped in their favour. Uncorrected, they would be duplicates no longer.
func (t *table) withDuplicates(ctx context.Context, rows []int64, r rule.Rule) (all []int64, _ error) {
	parts, err := t.parts(ctx, t.shaped.Table)
	if err != nil {
		return nil, err
	}
	var tests []string
	telling := check.Names(entity.Entity{Name: t.Into, Key: t.entity.Key, References: t.entity.References}, []rule.Rule{r})
	for i, name := range t.shaped.Table.FieldNames() {
		if t.Dedupe != load.Latest || entity.IndexName(telling, name) >= 0 {
			tests = append(tests, fmt.Sprintf("a.%s IS NOT DISTINCT FROM b.%[1]s", source.Column(i)))
		}
	}
	query := fmt.Sprintf("SELECT pos FROM %s a SEMI JOIN (FROM %[1]s WHERE pos IN (SELECT unnest(%s))) b ON %s ORDER BY pos", parts, integers(rows), strings.Join(tests, " AND "))
	err = t.db.Chunks(ctx, query, func(columns []duck.Vector) error {
		all = append(all, duck.Values[int64](columns[0])...)
		return nil
	})
	return all, err
}

// failedRows returns a table expression for the rows that a run has failed, or "" if it has none.
func (w *work) failedRows(ctx context.Context, id string) (string, error) {
	r, err := w.Engine.Runs.Get(ctx, id)
	if err != nil || len(r.Tables) == 0 || r.Tables[len(r.Tables)-1].Rows == 0 || r.Status == run.Error {
		return "", err
	}
	path, err := w.Engine.Details.Fetch(ctx, details.Key(id, r.Tables[len(r.Tables)-1].Name), w.temp)
	return duck.ReadParquet(path), err
}

// failedPositions returns, in their order, those of the rows of a staged table that a run has failed. rest ends the query for them.
func (w *work) failedPositions(ctx context.Context, id string, staged *source.Table, rest string) (positions []int64, _ error) {
	rows, err := w.failedRows(ctx, id)
	if err != nil || rows == "" {
		return nil, err
	}
	db, err := w.database(ctx)
	if err != nil {
		return nil, err
	}
	locate := staged.Locator()
	err = db.Each(ctx, "SELECT file, row FROM "+rows+" "+rest, func(cells []string) error {
		row, err := strconv.ParseInt(cells[1], 10, 64)
		if position, found := locate(cells[0], row); found {
			positions = append(positions, position)
		}
		return err
	})
	slices.Sort(positions)
	return positions, err
}

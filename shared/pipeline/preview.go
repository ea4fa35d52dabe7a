package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
)

// MaxPreviewed is the most failed rows that a preview tries, and MaxAmendments the most that it or a report shows of one check.
const (
	MaxPreviewed  = 10_000
	MaxAmendments = 100
)

// Preview is what a correction would have made of the rows that failed its rule in a load.
type Preview struct {
	Load string `json:"load"`
	// Failed counts those rows, and Tried the first of them, on which it has been tried.
	Failed int64 `json:"failed"`
	Tried  int64 `json:"tried"`
	// Matched counts the rows in which it wins over the other corrections, and Corrected those of them that it mends.
	// Under a unique or a foreign_key rule that is all that it changes, since only a load can judge those.
	Matched    int64            `json:"matched"`
	Corrected  int64            `json:"corrected"`
	Amendments []load.Amendment `json:"amendments"`
}

// failedSample returns the first rows that a check has failed, whole, as a staged table of one batch. It outlasts the load's staging.
func (w *work) failedSample(ctx context.Context, id string, from judged) (sample *source.Table, _ error) {
	key := folderOf(id) + "/failed/" + from.Run
	if err := w.Engine.ReadKept(ctx, key+".json", &sample); !errors.Is(err, store.ErrNotFound) {
		return sample, err
	}
	made, err := w.Engine.Rewritten(ctx, from.Folder)
	if err != nil {
		return nil, err
	}
	positions, err := w.failedPositions(ctx, from.Run, made.Table, fmt.Sprint("LIMIT ", MaxPreviewed))
	if err != nil || len(positions) == 0 {
		return nil, err
	}
	dir, err := os.MkdirTemp(w.temp, "sample-")
	defer os.RemoveAll(dir)
	var paths []string
	for _, batch := range made.Table.Batches {
		first, _ := slices.BinarySearch(positions, source.Position(batch.First, 0))
		if err == nil && first < len(positions) && positions[first] < source.Position(batch.End, 0) {
			paths = append(paths, "")
			paths[len(paths)-1], err = w.Engine.Details.Fetch(ctx, batch.Part.Key, dir)
		}
	}
	if err != nil {
		return nil, err
	}
	part, path, list := source.Part{Key: key + ".parquet"}, filepath.Join(dir, "sample.parquet"), strings.ReplaceAll(fmt.Sprint(positions), " ", ",")
	query := "FROM " + duck.ReadParquet(paths...) + " WHERE pos IN (SELECT unnest(" + list + "::BIGINT[])) ORDER BY pos"
	if part.Rows, err = w.db.Count(ctx, duck.CopyToParquet(query, path)); err != nil {
		return nil, err
	} else if err := w.Engine.Details.Put(ctx, part.Key, path); err != nil {
		return nil, err
	}
	made.Table.Batches = []source.Batch{{End: len(made.Table.Segments), Part: part}}
	return made.Table, w.Engine.Keep(ctx, key+".json", made.Table)
}

// keepFailed saves the samples of a load that is about to be committed with failed rows, since its staging will be cleared.
func (w *work) keepFailed(ctx context.Context) error {
	for _, t := range w.tables {
		for _, from := range t.kept.Judged {
			if _, err := w.failedSample(ctx, w.record.ID, from); err != nil {
				return err
			}
		}
	}
	return nil
}

// Preview tries a resolved correction on the failed rows of the last load. The request has it among all that would then stand.
func (v Vetting) Preview(ctx context.Context, request Request, c load.Correction) (Preview, error) {
	last, kept, err := v.lastLoad(ctx, request.Pipeline.Name, c.Entity)
	if errors.Is(err, errNoLoad) {
		return Preview{}, refuse("", "no load of %s has read any records, so there are no failed rows to try it on: make a dry run first", request.Pipeline.Name)
	} else if err != nil {
		return Preview{}, err
	}
	preview := Preview{Load: last.ID, Amendments: []load.Amendment{}}
	index, _ := TableIndex(last.Load, c.Entity)
	checks := last.Tables[index].Checks
	i := slices.IndexFunc(checks, func(made load.Check) bool {
		return made.Rule == c.Rule && made.Failed > 0 && (c.Rule != load.NotNull || entity.SameName(made.Fields[0], c.Field))
	})
	if i < 0 {
		return preview, nil
	}
	w, from := &work{Gate: v.Gate}, kept.Judged[checks[i].Run]
	if preview.Failed = checks[i].Failed; from.Run == "" {
		return preview, nil
	} else if w.temp, err = os.MkdirTemp(v.Engine.Temp, "load-"); err != nil {
		return preview, err
	}
	defer w.cleanUp()
	sample, err := w.failedSample(ctx, last.ID, from)
	if err != nil || sample == nil {
		return preview, err
	}
	preview.Tried = sample.Batches[0].Part.Rows
	err = v.Scratch(ctx, func(g Gate) error {
		return g.tryOut(ctx, request, c.Entity, func(t *table) error {
			a, err := t.targetOf(c), w.copyTo(ctx, g, sample.Batches[0].Part.Key)
			if t.staged = sample; err == nil && check.Keyed(a.Rule) {
				var failed []int64
				failed, err = w.failedPositions(ctx, from.Run, sample, failingOn(a, c.Field))
				if a.Failed = check.PackPositions(failed); failed == nil {
					return err
				}
			}
			if err != nil {
				return err
			}
			return t.preview(ctx, a, c.ID, &preview)
		})
	})
	return preview, err
}

// copyTo gives another gate a copy of one of the details.
func (w *work) copyTo(ctx context.Context, g Gate, key string) error {
	path, err := w.Engine.Details.Fetch(ctx, key, w.temp)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if path = filepath.Join(w.temp, "copy"); err != nil {
		return err
	} else if err := os.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	return g.Engine.Details.Put(ctx, key, path)
}

// targetOf returns the target that has one of the request's corrections.
func (t *table) targetOf(c load.Correction) target {
	places := t.places(c.Rule)
	at := places[slices.IndexFunc(places, func(p place) bool { return p.table == t.index })]
	targets := targetsOf(at.rule, t.entity, t.Corrections)
	return t.numbered(targets[slices.IndexFunc(targets, func(target check.Target) bool {
		return slices.ContainsFunc(target.Corrections, func(other load.Correction) bool { return other.ID == c.ID })
	})], at.step)
}

// failingOn ends the query for the rows that have failed a keyed target. Those of a foreign key may have failed by another reference.
func failingOn(a target, field string) string {
	tests := []string{fmt.Sprint(a.Rule.Kind == rule.Unique)}
	for _, name := range append(slices.Clone(a.Rule.Fields), field) {
		tests = append(tests, "contains(lower('; ' || reason), lower("+duck.Text("; "+name+" ")+"))")
	}
	return fmt.Sprint("WHERE ", strings.Join(tests, " OR "), " LIMIT ", MaxPreviewed)
}

func (t *table) preview(ctx context.Context, a target, id string, into *Preview) error {
	judge := planned{Check: load.Check{Name: a.Rule.Name, Rule: a.Rule.ID}, step: a.step, filtered: a.Rule.ID != load.NotNull}
	if !check.Keyed(a.Rule) {
		judge.rule = a.Rule
	}
	if _, err := t.rewrite(ctx, "corrections", check.Rewrite{}, a); errors.Is(err, errStepFailed) {
		return refuse("", "it cannot be tried on the rows of %s: %s", into.Load, t.report.Checks[0].Message)
	} else if err != nil {
		return err
	}
	judge.input, judge.folder = t.staged, t.kept.Staged
	if err := t.runChecks(ctx, []planned{judge}); err != nil || t.kept.CorrectedValues == 0 {
		return err
	}
	reader, err := details.Open(ctx, t.Engine.Details, t.temp)
	if err != nil {
		return err
	}
	defer reader.Close()
	page := func(filters ...details.Filter) (details.Page, error) {
		filters = append(filters, details.Filter{Column: "correction", Op: "eq", Value: id})
		return reader.Page(ctx, t.kept.Corrected, t.kept.correctedTable(), details.Query{Filters: filters, Limit: MaxAmendments})
	}
	matched, err := page()
	mended, other := page(details.Filter{Column: "outcome", Op: "eq", Value: load.Amended})
	into.Matched, into.Corrected, into.Amendments = matched.Total, mended.Total, Amendments(matched)
	return errors.Join(err, other)
}

// Amendments returns the rows of a page of the Corrected table.
func Amendments(page details.Page) []load.Amendment {
	list := make([]load.Amendment, len(page.Rows))
	for i, row := range page.Rows {
		cell := func(name string) *string { return row[slices.Index(correctedColumns, name)] }
		text := func(name string) string { return *cmp.Or(cell(name), new("")) }
		list[i] = load.Amendment{
			File: text("file"), Key: text("key"), Field: text("field"), Original: cell("original"), Corrected: cell("corrected"),
			Correction: text("correction"), Outcome: text("outcome"),
		}
		list[i].Row, _ = strconv.ParseInt(text("row"), 10, 64)
	}
	return list
}

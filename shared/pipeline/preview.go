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
	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
)

// MaxPreviewed is the most failed rows of a check that a preview tries, and MaxAmendments the most that it or a report shows of one check.
const (
	MaxPreviewed  = 10_000
	MaxAmendments = 100
)

// Preview is what a correction would have made of the rows that failed its rule in a load.
type Preview struct {
	Load string `json:"load"`
	// Partial says that it has been tried on only the first of those rows.
	Partial bool `json:"partial"`
	// Matched counts the rows in which it wins over the other corrections, and Changed those of them that it changes.
	Matched int64 `json:"matched"`
	Changed int64 `json:"changed"`
	// Corrected counts those that then pass. It is nil under a unique or a foreign_key rule, which only a load can judge.
	Corrected  *int64           `json:"corrected,omitempty"`
	Amendments []load.Amendment `json:"amendments"`
}

// keepSamples stages, for previews, the rows that fail or are corrected, whole and as they were before corrections.
// That takes a scan, so it is for a load that is not to be committed.
func (t *table) keepSamples(ctx context.Context) error {
	if t.shaped == nil || len(t.kept.Judged) == 0 && !slices.ContainsFunc(t.report.Checks, isUnreadable) && len(t.tally.ByCorrection) == 0 {
		return nil
	}
	for i, c := range t.checks {
		if c.Rule == "" || c.Run == "" || t.kept.Judged[c.Run].Sample != "" {
			continue
		}
		together := slices.DeleteFunc(slices.Clone(t.checks), func(other planned) bool { return other.Rule == "" || other.uncorrected != c.uncorrected })
		how, partial, err := t.sampling(ctx, together)
		if err == nil && how.Only != nil {
			err = t.sample(ctx, fmt.Sprint("sample-", i), c.uncorrected, &how)
		}
		if err != nil {
			return err
		}
		for _, other := range together {
			t.kept.Judged[other.Run] = judged{t.kept.Judged[other.Run].Run, how.Folder, partial}
		}
	}
	return nil
}

func isUnreadable(c load.Check) bool { return c.Name == schemaCheck && c.Failed > 0 }

// sampling returns the rewrite that keeps the first rows which some checks have failed or had corrected, or whose values have no type.
func (t *table) sampling(ctx context.Context, checks []planned) (how check.Rewrite, partial bool, _ error) {
	var runs []string
	if i := slices.IndexFunc(t.report.Checks, isUnreadable); i >= 0 {
		runs = append(runs, t.report.Checks[i].Run)
	}
	for _, c := range checks {
		runs = append(runs, t.kept.Judged[c.Run].Run)
	}
	for _, a := range t.applied {
		if slices.ContainsFunc(checks, a.belongsTo) {
			runs = append(runs, a.run)
		}
	}
	var all []int64
	for _, id := range slices.DeleteFunc(runs, func(id string) bool { return id == "" }) {
		some, err := t.failedPositions(ctx, id, t.shaped.Table, fmt.Sprint("LIMIT ", MaxPreviewed+1))
		if all, partial = append(all, some...), partial || len(some) > MaxPreviewed; err != nil {
			return how, false, err
		}
	}
	slices.Sort(all)
	return check.Rewrite{Only: check.PackPositions(slices.Compact(all))}, partial, nil
}

// sample gives the rewrite its folder if it succeeds. The load's verdict stands either way.
func (t *table) sample(ctx context.Context, step string, from *source.Table, how *check.Rewrite) error {
	how.Folder = t.folder(step)
	rules := []rule.Rule{t.own("failed rows", rule.Rule{Kind: check.Rewriting})}
	runs, err := t.execute(ctx, step, t.from(), engine.Job{Rules: rules, Rewrite: how, Tables: map[string]*source.Table{t.Into: from}})
	if err == nil && runs[0].Status != run.Passed {
		how.Folder = ""
	}
	return err
}

// Preview tries a resolved correction on the failed rows of the last load. The request has it among all that would then stand.
func (v Vetting) Preview(ctx context.Context, request Request, c load.Correction) (Preview, error) {
	const advice = "make a dry run first, with --reprocess if its files have been loaded"
	last, kept, err := v.lastLoad(ctx, request.Pipeline.Name, c.Entity)
	switch {
	case errors.Is(err, errNoLoad):
		return Preview{}, refuse("", "no load of %s has read any records, so there are no failed rows to try it on: %s", request.Pipeline.Name, advice)
	case err != nil:
		return Preview{}, err
	case last.Committed:
		return Preview{}, refuse("", "%s has been committed, so its rows are no longer staged: %s", last.ID, advice)
	}
	index, _ := TableIndex(last.Load, c.Entity)
	checks := last.Tables[index].Checks
	i := slices.IndexFunc(checks, func(made load.Check) bool {
		return made.Rule == c.Rule && made.Run != "" && (c.Rule != load.NotNull || entity.SameName(made.Fields[0], c.Field))
	})
	if i < 0 || checks[i].Failed > 0 && kept.Judged[checks[i].Run].Sample == "" {
		return Preview{}, refuse("", "%s has kept no rows for that rule: %s", last.ID, advice)
	}
	w, from := &work{Gate: v.Gate}, kept.Judged[checks[i].Run]
	preview := Preview{Load: last.ID, Partial: from.Partial, Amendments: []load.Amendment{}}
	if from.Sample == "" {
		return preview, nil
	} else if w.temp, err = os.MkdirTemp(v.Engine.Temp, "load-"); err != nil {
		return preview, err
	}
	defer w.cleanUp()
	err = v.Scratch(ctx, func(g Gate) error {
		return g.tryOut(ctx, request, c.Entity, func(t *table) error {
			due, err := t.takeSample(ctx, w, from, c)
			if err != nil || len(due) == 0 {
				return err
			}
			return t.preview(ctx, due, c.ID, &preview)
		})
	})
	return preview, err
}

// takeSample stages the rows that a load has kept, and returns the targets that they go through, up to the one with a correction.
func (t *table) takeSample(ctx context.Context, of *work, from judged, c load.Correction) ([]target, error) {
	made, err := of.Engine.Rewritten(ctx, from.Sample)
	if err != nil {
		return nil, err
	}
	t.staged = made.Table
	t.staged.Batches = slices.DeleteFunc(t.staged.Batches, func(batch source.Batch) bool { return batch.Part.Rows == 0 })
	for _, batch := range t.staged.Batches {
		if err := of.copyTo(ctx, t.Gate, batch.Part.Key); err != nil {
			return nil, err
		}
	}
	due := t.targetsUpTo(c)
	if last := len(due) - 1; last >= 0 && check.Keyed(due[last].Rule) && from.Run != "" {
		failed, err := of.failedPositions(ctx, from.Run, t.staged, failingOn(due[last], c.Field))
		due[last].Failed = check.PackPositions(failed)
		return due, err
	}
	return due, nil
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

// targetsUpTo returns the target with a correction, after those that are applied to the same records before it.
func (t *table) targetsUpTo(c load.Correction) (due []target) {
	for i := 0; i <= len(t.Steps); i++ {
		switch {
		case i == len(t.Steps):
			due = append(due, t.gateTargets()...)
		case changesRecords(t.Steps[i]):
			due = nil
		case slices.ContainsFunc(t.Steps[i:], changesRecords):
			due = t.stepTargets(i)
		default:
			due = append(due, t.stepTargets(i)...)
		}
		if at := slices.IndexFunc(due, func(a target) bool {
			return slices.ContainsFunc(a.Corrections, func(other load.Correction) bool { return other.ID == c.ID })
		}); at >= 0 {
			return due[:at+1]
		}
	}
	return nil
}

// failingOn ends the query for the rows that have failed a keyed target. Those of a foreign key may have failed by another reference.
func failingOn(a target, field string) string {
	tests := []string{fmt.Sprint(a.Rule.Kind == rule.Unique)}
	for _, name := range append(slices.Clone(a.Rule.Fields), field) {
		tests = append(tests, "contains(lower('; ' || reason), lower("+duck.Text("; "+name+" ")+"))")
	}
	return fmt.Sprint("WHERE ", strings.Join(tests, " OR "), " LIMIT ", MaxPreviewed)
}

func (t *table) preview(ctx context.Context, due []target, id string, into *Preview) error {
	a := due[len(due)-1]
	judge := planned{Check: load.Check{Name: a.Rule.Name, Rule: a.Rule.ID, Fields: a.Rule.Fields}, step: a.step, filtered: a.step != gateStep}
	if !check.Keyed(a.Rule) {
		judge.rule, into.Corrected = a.Rule, new(int64)
	}
	if err := t.correct(ctx, "corrections", due); errors.Is(err, errStepFailed) {
		return refuse("", "it cannot be tried on the rows of %s: %s", into.Load, t.report.Checks[0].Message)
	} else if err != nil {
		return err
	}
	judge.input = t.staged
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
	if into.Matched, into.Changed, into.Amendments = matched.Total, t.tally.ByCorrection[id], Amendments(matched); into.Corrected != nil {
		*into.Corrected = mended.Total
	}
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

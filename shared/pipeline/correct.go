package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
)

// gateStep stands for the gate's own checks where a step's place is wanted. They come after all steps.
const gateStep = -1

// target is the corrections of one check, or of one of its fields.
type target struct {
	check.Target
	step int
	// run is the id of the run that lists what they have done.
	run string
}

// belongsTo reports whether a check is the one that judges what the target has corrected.
func (a target) belongsTo(c planned) bool {
	if a.step == gateStep {
		return c.Rule == load.NotNull && entity.SameName(c.Fields[0], a.Rule.Fields[0])
	}
	return c.step == a.step && c.Rule == a.Rule.ID
}

// targetsOf groups a table's corrections under one of its rules by the part of that rule which judges their fields.
func targetsOf(r rule.Rule, e entity.Entity, corrections []load.Correction) (targets []check.Target) {
	for _, c := range corrections {
		if c.Rule != r.ID || c.Entity != e.Name {
			continue
		}
		narrowed, judged := load.Narrowed(r, e, c.Field)
		i := slices.IndexFunc(targets, func(t check.Target) bool { return slices.EqualFunc(t.Rule.Fields, narrowed.Fields, entity.SameName) })
		if !judged {
			continue
		} else if i < 0 {
			i, targets = len(targets), append(targets, check.Target{Rule: narrowed})
		}
		targets[i].Corrections = append(targets[i].Corrections, c)
	}
	return targets
}

// stepTargets returns those of a validate step. A check that is skipped keeps its corrections, and a rule that is disabled does not.
func (t *table) stepTargets(step int) (targets []target) {
	for _, id := range t.Steps[step].Validate.Rules {
		r := t.rule(id)
		if r.Disabled || load.Uncorrectable(r, t.entity) != "" {
			continue
		}
		for _, made := range targetsOf(r, t.entity, t.Corrections) {
			made.Filter = t.entity.Filter
			targets = append(targets, t.numbered(made, step))
		}
	}
	return targets
}

// gateTargets returns those of the gate's not_null.
func (t *table) gateTargets() (targets []target) {
	r := rule.Rule{ID: load.NotNull, Kind: rule.NotNull, Entity: t.Into}
	for _, name := range t.required() {
		if t.Has(rule.NotNull) || t.mustHave(name) {
			r.Fields = append(r.Fields, name)
		}
	}
	for _, made := range targetsOf(r, t.entity, t.Corrections) {
		targets = append(targets, t.numbered(made, gateStep))
	}
	return targets
}

func (t *table) numbered(made check.Target, step int) target {
	t.numberedTargets++
	made.Audit = fmt.Sprint("corrections-", t.numberedTargets)
	made.Failed = t.located[t.index][made.Audit]
	return target{Target: made, step: step}
}

// correcting gives a rewrite the corrections that are due, and returns the rules that list what they do.
func (t *table) correcting(how *check.Rewrite, due []target) (audits []rule.Rule) {
	for _, a := range due {
		if check.Keyed(a.Rule) {
			t.round = "-again"
		}
		audit := t.own("corrections for "+cmp.Or(a.Rule.Name, load.NotNull), rule.Rule{Kind: check.Auditing, Severity: rule.Moderate})
		audit.ID = a.Audit
		how.Correct, audits = append(how.Correct, a.Target), append(audits, audit)
	}
	return audits
}

// errLocated means that corrections have rows to amend which only a check could find, so the steps are to be gone through again.
var errLocated = errors.New("failed rows have been found for corrections")

// locate finds the rows that fail the keyed rules which have corrections. That takes every table as it will be, without its duplicates.
func (w *work) locate(ctx context.Context, tables ...*table) error {
	if w.located != nil {
		return nil
	}
	located, found := map[int]map[string]check.Positions{}, false
	for _, t := range tables {
		located[t.index] = map[string]check.Positions{}
		for _, a := range t.unlocated {
			failed, err := t.locateOne(ctx, a)
			if err != nil {
				return fmt.Errorf("%s: %w", t.Into, err)
			}
			located[t.index][a.Audit], found = failed, found || failed != nil
		}
	}
	if w.located = located; found {
		return errLocated
	}
	return nil
}

func (t *table) locateOne(ctx context.Context, a target) (check.Positions, error) {
	c := t.planRule(a.step, a.Rule)
	if err := t.scan(ctx, "locate-"+a.Audit, []*planned{&c}); err != nil || c.Failed == 0 {
		return nil, err
	}
	return once(ctx, t, "located-"+a.Audit, func() (check.Positions, error) {
		failed, err := t.failedPositions(ctx, c.Run, c.input, "")
		return check.PackPositions(failed), err
	})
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

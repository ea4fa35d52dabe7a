package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
)

// The names of the checks that are no rule of the engine's.
const (
	schemaCheck  = "schema"
	refusedCheck = "maxRefused"
	emptyCheck   = "not_empty"
)

// errStepFailed means that a table's report has a failure after which there is nothing to go on with.
var errStepFailed = errors.New("a step has failed")

func changesRecords(step load.Step) bool { return step.Validate == nil }

// runSteps runs the steps in order, and then gives the records the table's shape.
func (t *table) runSteps(ctx context.Context) error {
	var fed, set []string
	// due holds the corrections of the checks that come after all changes. They are applied as the records take their shape.
	var due []target
	for i, step := range t.Steps {
		name, last := fmt.Sprint("step ", i+1), !slices.ContainsFunc(t.Steps[i:], changesRecords)
		switch {
		case step.Validate != nil && last:
			t.validations, due = append(t.validations, validation{Validation: *step.Validate, step: i}), append(due, t.stepTargets(i)...)
		case step.Validate != nil:
			uncorrected, err := t.settle(ctx, name, t.stepTargets(i))
			if t.validations = append(t.validations, validation{*step.Validate, i, t.staged, uncorrected}); err != nil {
				return err
			}
		case t.staged != nil:
			made, err := t.change(ctx, name, step)
			if err != nil {
				return err
			}
			fed = append(fed, made.Operands...)
			for _, assignment := range step.Transform {
				set = append(set, assignment.Field)
			}
		}
	}
	if t.staged == nil {
		return nil
	}
	t.feeders = slices.DeleteFunc(fed, func(name string) bool { return entity.IndexName(set, name) >= 0 })
	due, err := t.ready(ctx, append(due, t.gateTargets()...))
	// What the shape has no room for comes before it, and so does all if a check is to see the records without their shape.
	spare := max(0, len(due)-mostLayers)
	if t.uncorrected = t.staged; t.validatesFeeders() {
		spare = len(due)
	}
	if err == nil {
		err = t.correct(ctx, "corrections", due[:spare])
	}
	if t.unshaped = t.staged; err != nil {
		return err
	}
	return t.shape(ctx, due[spare:])
}

func (t *table) change(ctx context.Context, name string, step load.Step) (engine.Rewritten, error) {
	if step.Script != nil { // It works on what is staged.
		if err := t.stage(ctx); err != nil {
			return engine.Rewritten{}, err
		}
	}
	return t.rewrite(ctx, name, check.Rewrite{Transform: step.Transform, Clean: step.Clean, Script: step.Script})
}

// stage is for records that are to be read more than once, since a source may read otherwise the second time.
func (t *table) stage(ctx context.Context) (err error) {
	if t.staged != nil && !t.staged.Staged() {
		_, err = t.rewrite(ctx, "read", check.Rewrite{})
	}
	return err
}

// settle stages the records with some corrections, and returns them as they were without.
func (t *table) settle(ctx context.Context, name string, due []target) (uncorrected *source.Table, err error) {
	if t.staged == nil {
		return nil, nil
	} else if due, err = t.ready(ctx, due); err == nil && len(due) == 0 {
		err = t.stage(ctx)
	}
	if uncorrected = t.staged; err != nil {
		return nil, err
	}
	return uncorrected, t.correct(ctx, name, due)
}

// mostLayers is how many targets one rewrite takes. The time that SQL needs to plan a query grows with the square of them.
const mostLayers = 6

func (t *table) correct(ctx context.Context, name string, due []target) error {
	for some := range slices.Chunk(due, mostLayers) {
		if _, err := t.rewrite(ctx, name+", from "+some[0].Audit, check.Rewrite{}, some...); err != nil {
			return err
		}
	}
	return nil
}

// validatesFeeders reports whether a check after the last change may need a field that the shaped records lack.
func (t *table) validatesFeeders() bool {
	return slices.ContainsFunc(t.validations, func(v validation) bool {
		return v.input == nil && slices.ContainsFunc(v.Rules, func(id string) bool {
			return slices.ContainsFunc(check.Names(entity.Entity{Name: t.Into, Filter: t.entity.Filter}, []rule.Rule{t.rule(id)}), t.onlyFed)
		})
	})
}

func (t *table) onlyFed(name string) bool { return entity.IndexName(t.feeders, name) >= 0 }

func (t *table) shape(ctx context.Context, due []target) error {
	skip := t.skips(schemaCheck)
	shape := &check.Shape{Stored: t.Snapshot.Columns, AllowExtra: t.AllowExtra || skip, AllowMissing: skip, Feeders: t.feeders}
	// What a script makes of the fields can only be seen in records.
	if _, rows := t.staged.Extent(); rows == 0 && slices.ContainsFunc(t.Steps, func(step load.Step) bool { return step.Script != nil }) {
		shape.AllowMissing, shape.Feeders = true, t.staged.FieldNames()
	}
	if skip && t.Mode == load.Replace {
		shape.Stored = nil
	}
	shaped, err := t.rewrite(ctx, schemaCheck, check.Rewrite{Shape: shape}, due...)
	if err != nil {
		return err
	} else if len(shaped.Drift) > 0 {
		return errStepFailed
	}
	if t.shaped = &shaped; t.report.Refused == 0 && t.MaxRefused == nil {
		return nil
	}
	refused := load.Check{
		Name: refusedCheck, Status: run.Passed, Checked: t.report.Read, Failed: t.report.Refused,
		Message: fmt.Sprintf("%d of %d records were refused", t.report.Refused, t.report.Read),
	}
	switch {
	case t.skips(refusedCheck):
		refused = t.skipped(refusedCheck, "")
	case t.MaxRefused != nil && !t.MaxRefused.Allows(refused.Failed, refused.Checked):
		refused.Status, refused.Message = run.FailedCritical, refused.Message+", over the "+t.MaxRefused.String()+" allowed"
	case t.MaxRefused == nil && refused.Failed == refused.Checked:
		refused.Status, refused.Message = run.FailedCritical, refused.Message+" (if that is fine, set maxRefused: 100%)"
	}
	t.report.Checks = append(t.report.Checks, refused)
	return nil
}

// rewrite has the engine make the next staged table, after any corrections.
func (t *table) rewrite(ctx context.Context, name string, how check.Rewrite, due ...target) (engine.Rewritten, error) {
	step := rule.DefaultID(name)
	rules := append([]rule.Rule{t.own(name, rule.Rule{Kind: check.Rewriting, Script: how.Script})}, t.correcting(&how, due)...)
	how.Folder = t.folder(step)
	if how.Clean {
		rules[0].Severity = rule.Moderate
		rules = append(rules, t.contracts(name)...)
	}
	runs, err := t.execute(ctx, step, t.from(), engine.Job{Rules: rules, Rewrite: &how, Tables: map[string]*source.Table{t.Into: t.staged}})
	if err != nil {
		return engine.Rewritten{}, err
	}
	if i := slices.IndexFunc(runs, func(r run.Run) bool { return r.Status == run.Error || r.Status == run.Aborted }); i >= 0 {
		t.report.Checks = append(t.report.Checks, madeBy(load.Check{Name: name}, runs[i]))
		return engine.Rewritten{}, errStepFailed
	}
	made, err := t.Engine.Rewritten(ctx, how.Folder)
	if !t.staged.Staged() {
		t.report.Read = runs[0].Checked
	}
	t.staged, t.kept.Staged = made.Table, how.Folder
	for i, a := range due {
		a.run = runs[1+i].ID
		t.applied = append(t.applied, a)
	}
	if how.Clean {
		t.countCleaned(runs)
	} else if how.Shape != nil || runs[0].Status != run.Passed {
		t.report.Checks = append(t.report.Checks, madeBy(load.Check{Name: name}, runs[0]))
	}
	return made, err
}

// own completes a rule that the pipeline makes for itself.
func (t *table) own(name string, r rule.Rule) rule.Rule {
	r.Name, r.Entity = fmt.Sprintf("%s of %s in %s", name, t.Into, t.Pipeline.Name), t.Into
	return r.WithDefaults()
}

// contracts returns a rule for each field that has one, which lists what a clean step finds in it.
func (t *table) contracts(step string) (rules []rule.Rule) {
	for _, field := range t.entity.Fields {
		if field.Validation != entity.Unchecked && (field.Token != "" || field.Error != "") {
			rules = append(rules, t.own(step+", "+field.Name, rule.Rule{Kind: check.Breaching, Field: field.Name, Severity: rule.Moderate}))
		}
	}
	return rules
}

func (t *table) countCleaned(runs []run.Run) {
	if refusing := runs[0]; refusing.Failed > 0 {
		t.report.Refused, t.kept.Refusals = t.report.Refused+refusing.Failed, append(t.kept.Refusals, refusing.ID)
	}
	for _, r := range runs[1:] {
		if r.Failed > 0 {
			t.report.Cleaned = append(t.report.Cleaned, load.Cleaning{Field: r.Rule.Field, Invalid: r.Failed, Run: r.ID})
		}
	}
}

// madeBy completes a check from its run.
func madeBy(c load.Check, r run.Run) load.Check {
	c.Status, c.Checked, c.Failed, c.Message, c.Run = r.Status, r.Checked, r.Failed, r.Message, r.ID
	if r.Failed > 0 && !r.Rule.Kind.TableLevel() && r.Rule.Kind != check.Rewriting {
		fields := strings.Join(slices.DeleteFunc(append(slices.Clone(r.Rule.Fields), r.Rule.Field), func(name string) bool { return name == "" }), ", ")
		counts := strings.TrimSuffix(fmt.Sprintf("%d of %d rows failed on %s", r.Failed, r.Checked, fields), " on ")
		c.Message = strings.TrimSuffix(counts+"; "+r.Message, "; ")
	}
	return c
}

func (t *table) skipped(name, stage string) load.Check {
	return load.Check{Name: name, Stage: stage, Message: fmt.Sprintf("skipped by %s: %s", t.By, t.Options.Reason)}
}

package pipeline

import (
	"cmp"
	"context"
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

// planned is a check, and the rule that makes it unless it is settled already.
type planned struct {
	load.Check
	rule rule.Rule
	// input is the records that it judges, or nil for the table as it will be.
	input *source.Table
	// filtered is set for a rule of the project, to which the entity's filter applies.
	filtered bool
	// step is the place of its validate step, and uncorrected the records that its corrections start from.
	step        int
	uncorrected *source.Table
}

// validate makes a table's checks. Those that judge the same records share a scan.
func (t *table) validate(ctx context.Context) error {
	checks := slices.Concat(t.planSteps(), t.planKeys(), t.planReferences(), []planned{t.planFreshness()})
	if t.shaped != nil && t.rowsAfter() == 0 && !t.entity.AllowEmpty {
		checks = append(checks, planned{Check: load.Check{
			Name: emptyCheck, Status: run.FailedCritical, Message: "the table would have no records (if that is fine, set allowEmpty: true)",
		}})
	}
	return t.runChecks(ctx, checks)
}

func (t *table) runChecks(ctx context.Context, checks []planned) error {
	attempts := 0 // A table that has been committed is checked again too, against the others as they now are.
	for _, kept := range t.record.Kept {
		attempts += kept.Attempt
	}
	for first := range checks {
		if checks[first].rule.Kind == "" || checks[first].Run != "" {
			continue
		}
		var together []*planned
		for i := range checks {
			if c := &checks[i]; c.rule.Kind != "" && c.input == checks[first].input && (c.filtered == checks[first].filtered || t.entity.Filter == "") {
				together = append(together, c)
			}
		}
		if err := t.scan(ctx, fmt.Sprintf("checks-%d-%d", attempts, first), together); err != nil {
			return err
		}
	}
	t.checks = checks
	if err := t.noteFailed(ctx, attempts, checks); err != nil {
		return err
	} else if err := t.countCorrected(ctx, fmt.Sprint("corrected-", attempts), checks); err != nil {
		return err
	}
	for _, c := range checks {
		if c.Name != "" {
			t.report.Checks = append(t.report.Checks, c.Check)
		}
	}
	return nil
}

// noteFailed records which runs list the failed rows that could be corrected.
func (t *table) noteFailed(ctx context.Context, attempts int, checks []planned) error {
	t.kept.Judged = map[string]judged{}
	for i, c := range checks {
		if c.Rule == "" || c.Failed == 0 || t.staged == nil {
			continue
		}
		twin := c
		if c.input == nil { // The table as it will be has its rows in other places.
			twin = t.planRule(c.step, c.rule)
			if err := t.scan(ctx, fmt.Sprintf("new-%d-%d", attempts, i), []*planned{&twin}); err != nil {
				return err
			}
		}
		t.kept.Judged[c.Run] = judged{Run: twin.Run}
	}
	return nil
}

func (t *table) scan(ctx context.Context, step string, checks []*planned) (err error) {
	job := engine.Job{Tables: map[string]*source.Table{}}
	for _, other := range t.tables {
		if job.Tables[other.Into], err = other.asItWillBe(ctx); err != nil {
			return err
		}
	}
	// A load may well bring no records. Whether the table is left without any is a check of its own.
	as := t.entity
	if as.AllowEmpty = true; !checks[0].filtered {
		as.Filter = ""
	}
	if input := checks[0].input; input != nil {
		job.Tables[t.Into] = input
	}
	for _, c := range checks {
		job.Rules = append(job.Rules, c.rule)
	}
	runs, err := t.execute(ctx, step, as, job)
	for i := 0; i < len(runs) && err == nil; i++ {
		checks[i].Check = madeBy(checks[i].Check, runs[i])
	}
	return err
}

func notMade(name, stage, why string) planned {
	return planned{Check: load.Check{Name: name, Stage: stage, Message: why}}
}

const nothingNew = "not applicable: nothing is new"

// planSteps returns the checks of the validate steps.
func (t *table) planSteps() (checks []planned) {
	for _, v := range t.validations {
		for _, id := range v.Rules {
			r := t.rule(id)
			c := t.planRule(v.step, r)
			switch {
			case t.skips(r.Name, r.ID):
				c.Check, c.rule = t.skipped(r.Name, v.Stage), rule.Rule{}
			case r.Disabled:
				c = notMade(r.Name, v.Stage, "the rule is disabled")
			case r.Kind == rule.ForeignKey && t.refersToLoaded(r):
				c.input = nil
			case t.shaped == nil:
				c = notMade(r.Name, v.Stage, nothingNew)
			}
			if load.Uncorrectable(r, t.entity) == "" {
				c.Rule = r.ID
			}
			checks = append(checks, c)
		}
	}
	return checks
}

// planRule returns the check of the new records by a rule, at a validate step.
func (t *table) planRule(step int, r rule.Rule) planned {
	v := t.validations[slices.IndexFunc(t.validations, func(v validation) bool { return v.step == step })]
	c := planned{Check: load.Check{Name: r.Name, Stage: v.Stage}, rule: r, filtered: true, step: step, input: v.input, uncorrected: v.uncorrected}
	if v.input == nil && t.shaped != nil {
		if c.input, c.uncorrected = cmp.Or(t.Deduped, t.shaped.Table), t.uncorrected; t.needsDropped(r) {
			c.input = t.unshaped
		}
	}
	return c
}

// needsDropped reports whether a rule names a field that only fed a transform.
func (t *table) needsDropped(r rule.Rule) bool {
	return slices.ContainsFunc(check.Names(t.entity, []rule.Rule{r}), func(name string) bool {
		_, kept := t.shaped.Table.Lookup(name)
		return !kept && t.onlyFed(name)
	})
}

// refersToLoaded reports whether a foreign key is between two tables of the load, of which one changes.
// It is then judged on all that they will hold, since a stored record can lose the one that it refers to.
func (t *table) refersToLoaded(r rule.Rule) bool {
	references, _ := t.entity.SelectReferences(r.Fields)
	return t.Columns != nil && slices.ContainsFunc(t.tables, func(other *table) bool {
		refers := slices.ContainsFunc(references, func(reference entity.Reference) bool { return reference.Entity == other.Into })
		return refers && (other.shaped != nil || t.shaped != nil)
	})
}

// gate returns one of the gate's own checks on the new records. A forced one guards what the table itself must hold to.
func (t *table) gate(kind rule.Kind, forced bool, r rule.Rule) planned {
	name := string(kind)
	switch r.Kind = cmp.Or(r.Kind, kind); {
	case !forced && !t.Has(kind):
		return planned{}
	case !forced && t.skips(name):
		return planned{Check: t.skipped(name, "")}
	case t.shaped == nil:
		return notMade(name, "", nothingNew)
	}
	label := strings.TrimSpace(name + " " + strings.Join(r.Fields, ", "))
	return planned{Check: load.Check{Name: name, Fields: r.Fields}, rule: t.own(label, r), input: cmp.Or(t.Deduped, t.shaped.Table)}
}

// planKeys returns not_null for each field that needs a value, and unique.
func (t *table) planKeys() (checks []planned) {
	merging, wanted := t.Mode == load.Merge, required(t.entity, t.Snapshot.Required)
	for _, name := range wanted {
		r := rule.Rule{Fields: []string{name}}
		c := t.gate(rule.NotNull, mustHave(t.Table, t.entity, t.Snapshot.Required, name), r)
		if c.Name != "" && t.shaped != nil && entity.IndexName(t.shaped.Table.FieldNames(), name) >= 0 {
			c.Rule, c.Fields, c.uncorrected = load.NotNull, r.Fields, t.uncorrected
		}
		checks = append(checks, c)
	}
	if len(wanted) == 0 && t.Has(rule.NotNull) {
		checks = append(checks, notMade(string(rule.NotNull), "", "not applicable: there is no key, and no field with empty: false"))
	}
	unique := t.gate(rule.Unique, merging, rule.Rule{Fields: t.entity.Key})
	if len(t.entity.Key) == 0 && unique.Name != "" {
		unique = notMade(unique.Name, "", "not applicable: there is no key")
	} else if t.Mode == load.Append && len(t.Snapshot.Files) > 0 {
		unique.input = nil
	}
	return slices.CompactFunc(append(checks, unique), func(a, b planned) bool { return a.rule.Kind == "" && b.rule.Kind == "" && a.Name == b.Name })
}

// required names, once each, the fields that an entity wants a value in, and those that its stored table does.
func required(e entity.Entity, stored []string) (names []string) {
	all := slices.Concat(e.Key, stored)
	for _, field := range e.Fields {
		if field.Required {
			all = append(all, field.Name)
		}
	}
	for _, name := range all {
		if entity.IndexName(names, name) < 0 && name != load.IngestedAt {
			names = append(names, name)
		}
	}
	return names
}

// mustHave reports whether the table itself cannot do without a value in one of those.
func mustHave(table load.Table, e entity.Entity, stored []string, name string) bool {
	return table.Mode == load.Merge && entity.IndexName(e.Key, name) >= 0 || entity.IndexName(stored, name) >= 0
}

func (t *table) planReferences() []planned {
	r := rule.Rule{Kind: rule.ForeignKey}
	c := t.gate(rule.ForeignKey, false, r)
	if c.Name != "" && !t.skips(c.Name) && t.refersToLoaded(r) {
		c = planned{Check: load.Check{Name: c.Name}, rule: t.own(c.Name, r)}
	}
	return []planned{c}
}

// planFreshness judges the table as it will be. Records that a load leaves as they were keep their _ingested_at,
// so without `updated` the newest of those is when one last brought something.
func (t *table) planFreshness() planned {
	const name = string(rule.Freshness)
	r := rule.Rule{
		Kind: rule.Freshness, Field: cmp.Or(t.entity.Updated, load.IngestedAt),
		Schedule: t.Pipeline.Schedule, WarnAfter: t.Freshness.WarnAfter, ErrorAfter: t.Freshness.ErrorAfter,
	}
	switch {
	case !t.Has(rule.Freshness):
		return planned{}
	case t.skips(name):
		return planned{Check: t.skipped(name, "")}
	case r.Schedule == nil && t.Freshness == load.Thresholds{}:
		return notMade(name, "", "not applicable: there is no schedule, and no threshold")
	case t.rowsAfter() == 0:
		return notMade(name, "", "not applicable: there are no records")
	}
	return planned{Check: load.Check{Name: name}, rule: t.own(name, r)}
}

// asItWillBe returns the listing of the table after the load.
func (t *table) asItWillBe(ctx context.Context) (*source.Table, error) {
	if t.Snapshot.Version < 0 && t.Columns == nil {
		return nil, nil
	}
	files, err := t.deltaStore(ctx)
	if err != nil {
		return nil, err
	}
	var added []source.File
	for i, file := range t.Added {
		name := fmt.Sprint("stored records, rewritten, part ", i+1)
		if file.New {
			name = fmt.Sprint("new records, part ", i+1)
		}
		added = append(added, source.KeptFile(name, file.Key, file.Size))
	}
	return source.ListDelta(t.Into, files, t.Snapshot, t.Columns, t.staying(), added)
}

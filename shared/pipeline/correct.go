package pipeline

import (
	"fmt"
	"slices"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/store"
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

// gateRule returns the gate's not_null as one rule, given the columns that the stored table has as not nullable.
func gateRule(table load.Table, e entity.Entity, stored []string) rule.Rule {
	r := rule.Rule{ID: load.NotNull, Name: load.NotNull, Kind: rule.NotNull, Entity: e.Name}
	for _, name := range required(e, stored) {
		if table.Has(rule.NotNull) || mustHave(table, e, stored, name) {
			r.Fields = append(r.Fields, name)
		}
	}
	return r
}

// gateTargets returns those of the gate's not_null.
func (t *table) gateTargets() (targets []target) {
	r := gateRule(t.Table, t.entity, t.Snapshot.Required)
	for _, made := range targetsOf(r, t.entity, t.Corrections) {
		targets = append(targets, t.numbered(made, gateStep))
	}
	return targets
}

func (t *table) numbered(made check.Target, step int) target {
	t.numberedTargets++
	made.Audit = fmt.Sprint("corrections-", t.numberedTargets)
	made.Failed = t.located[auditOf{t.index, made.Audit}]
	return target{Target: made, step: step}
}

// correcting gives a rewrite the corrections that are due, and returns the rules that list what they do.
func (t *table) correcting(how *check.Rewrite, due []target) (audits []rule.Rule) {
	for _, a := range due {
		t.round = "-" + store.Digest(t.round + a.Audit)[:8]
		audit := t.own("corrections for "+a.Rule.Name, rule.Rule{Kind: check.Auditing, Severity: rule.Moderate})
		audit.ID = a.Audit
		how.Correct, audits = append(how.Correct, a.Target), append(audits, audit)
	}
	return audits
}

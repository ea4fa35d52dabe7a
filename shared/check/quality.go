package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
)

// The kinds that only the measuring of quality has. Grading fails the records that break a field contract, with their state as the reason.
// Previewing fails those that would have another state under the job's second entity, with a Move as the reason.
// After its own probe, each has one for every judged field.
const (
	Grading    rule.Kind = "quality"
	Previewing rule.Kind = "impact"
)

// State is what field contracts make of a record.
type State string

// The states. A record that lacks one value and has another that is invalid is Invalid. Unchecked is that of all when there is no contract.
const (
	Valid      State = "VALID"
	Incomplete State = "INCOMPLETE"
	Invalid    State = "INVALID"
	Unchecked  State = "UNCHECKED"
)

// States lists them all.
var States = []State{Valid, Incomplete, Invalid, Unchecked}

// Move is the reason of a record that would change its state.
func Move(from, to State) string { return fmt.Sprintf("%s would become %s", from, to) }

// MissingVerdict is that of a field's probe on a record without a value that it needs. Any later one is for an invalid value.
const MissingVerdict = FirstReason

// breach is one way of breaking a contract: SQL that is true where it is so, and what to say of it.
type breach struct{ sql, says string }

// grade is what one declaration makes of each record.
type grade struct {
	field   source.Field
	invalid []breach
	// absent is the SQL that is true where there is no value.
	absent string
}

// grader compiles declarations for one check. Those that two entities have in common are compiled once.
type grader struct {
	*Probe
	known map[string]grade
}

// graded is what all of an entity's contracts make of each record.
type graded struct {
	invalid, missing []breach
	fields           []source.Field
}

func grading(c *compiler, p *Probe) error {
	all, err := grader{p, map[string]grade{}}.gradeAll(c.entity(c.Entity))
	if err != nil {
		return err
	}
	var findings []string
	for _, field := range all.fields {
		p.show(field)
	}
	for _, b := range slices.Concat(all.invalid, all.missing) {
		findings = append(findings, fmt.Sprintf("CASE WHEN %s THEN %s END", b.sql, duck.Text(b.says)))
	}
	// It comes first, so that a field with its name is the one that is renamed.
	p.Shown = slices.Insert(p.Shown, 0, Shown{Name: "findings", SQL: "concat_ws('; ', " + strings.Join(append(findings, "NULL"), ", ") + ")"})
	p.when(anyOf(all.invalid), p.reason("%s", Invalid))
	p.when(anyOf(all.missing), p.reason("%s", Incomplete))
	return nil
}

func previewing(c *compiler, p *Probe) error {
	if len(c.Entities) != 2 {
		return errors.New("only an impact preview has proposed contracts")
	}
	g, states := grader{p, map[string]grade{}}, [2]string{}
	for i, e := range c.Entities {
		all, err := g.gradeAll(e)
		if err != nil {
			return err
		}
		states[i] = duck.Name(p.Relation.derive(judged, source.Field{}, "state", all.state(e)))
	}
	for i, from := range States {
		for j, to := range States {
			if from != to {
				p.when(fmt.Sprintf("%s = %d AND %s = %d", states[0], i, states[1], j), p.reason("%s", Move(from, to)))
			}
		}
	}
	return nil
}

// state returns the SQL of the place of a record's state among States.
func (g graded) state(e entity.Entity) string {
	if len(e.Judged()) == 0 {
		return fmt.Sprint(slices.Index(States, Unchecked))
	}
	return fmt.Sprintf("CASE WHEN %s THEN %d WHEN %s THEN %d ELSE %d END", cmp.Or(anyOf(g.invalid), "false"), slices.Index(States, Invalid),
		cmp.Or(anyOf(g.missing), "false"), slices.Index(States, Incomplete), slices.Index(States, Valid))
}

func anyOf(breaches []breach) string {
	tests := make([]string, len(breaches))
	for i, b := range breaches {
		tests[i] = b.sql
	}
	return either(tests...)
}

// gradeAll gives the check a probe for each of an entity's judged fields.
func (g grader) gradeAll(e entity.Entity) (all graded, _ error) {
	g.check.AllFields = true
	for _, declared := range e.Judged() {
		one, err := g.grade(e, declared)
		if err != nil {
			return all, err
		}
		p, missing := g.check.probe(g.Relation), breach{one.absent, declared.Name + " is missing"}
		p.reason("%s", missing.says) // It is the MissingVerdict.
		for _, b := range one.invalid {
			p.when(b.sql, p.reason("%s", b.says))
		}
		if all.invalid = append(all.invalid, one.invalid...); declared.Required {
			p.when(one.absent, MissingVerdict)
			all.missing = append(all.missing, missing)
		} else {
			p.when(one.absent, Skipped)
		}
		if one.field.Name != "" {
			all.fields = append(all.fields, one.field)
		}
	}
	return all, nil
}

// grade compiles one declaration as a clean step would if no other judged anything, and as the gate's not_null does.
func (g grader) grade(e entity.Entity, declared entity.Field) (grade, error) {
	r := g.Relation
	root, path := entity.Root(declared.Name, r.Table.FieldNames())
	field, present := r.Table.Lookup(root)
	// JSON may leave out what has no value. Elsewhere a misspelled name must not pass for a field that is always empty.
	if _, absent := r.Table.Find(root); absent != nil && (!r.Table.Loose() || r.Table.Lacking(root) != "") {
		return grade{}, absent
	} else if !present {
		return grade{absent: "true"}, nil
	}
	e = isolate(e, declared, r.Table.FieldNames())
	key := fmt.Sprintf("%q %#v %q", declared.Name, e.Fields, e.Missing)
	if known, ok := g.known[key]; ok {
		return known, nil
	}
	// Views are known by their field, and this entity may read it otherwise than the last.
	own, named := r.Entity, r.named
	r.Entity, r.named = e, map[string]string{}
	defer func() { r.Entity, r.named = own, named }()

	stored := r.stored(field)
	result := grade{field: field, absent: stored.missing}
	// A load stores what JSON nests as text in its Delta table.
	nested := field.Stored == source.Nested || r.Table.Loose() || r.Table.Schema != nil
	if len(path) > 0 || nested && declared.Token != "" {
		result.absent = r.absentAt(field, path)
	}
	// A record must not pass for valid under a term that nothing judges.
	terms := declared
	if terms.Required = false; len(path) > 0 && terms.Judged() && (declared.Token == "" || !nested) {
		return grade{}, fmt.Errorf("the contract of %s cannot be judged inside %s: give it a field of its own with a transform, or `validation: NONE`", declared.Name, field.Name)
	}
	if c, judged := g.cleaningAs(field, nested); judged && (len(path) == 0 || declared.Token != "") {
		result.invalid = append(result.invalid, breach{"(" + c.invalid + ")", field.Name + " " + c.why})
	} else if stored.bad != "" && declared.Required {
		result.invalid = append(result.invalid, breach{stored.bad, field.Name + " " + stored.why})
	}
	g.known[key] = result
	return result, nil
}

// isolate returns an entity in which only one declaration finds anything invalid, and has no policy but to say so.
// The others that stand in the same field of the data still keep their values from it.
func isolate(e entity.Entity, declared entity.Field, fields []string) entity.Entity {
	root, _ := entity.Root(declared.Name, fields)
	all := e.Fields
	declared.Error, declared.ErrorReplacement, declared.Description = entity.Ignore, "", ""
	e.Fields = []entity.Field{declared}
	for _, other := range all {
		if at, _ := entity.Root(other.Name, fields); at == root && other.Name != declared.Name && (other.Token != "" || other.Validation == entity.Unchecked) {
			e.Fields = append(e.Fields, entity.Field{Name: other.Name, Contract: entity.Contract{Validation: entity.Unchecked}})
		}
	}
	return e
}

// Grades reports whether the check is of a kind that Grade judges.
func (c *Check) Grades() bool { return c.Rule.Kind == Grading || c.Rule.Kind == Previewing }

// Grade is Judge for such a check, given the tallies of all its relation's probes.
func (c *Check) Grade(tallies []Tally) run.Outcome {
	own, grades := tallies[c.Probes[0].Place], &run.Grades{Reasons: map[string]int64{}}
	for i, reason := range c.Probes[0].Reasons {
		grades.Reasons[reason] = own.Counts[FirstReason+i]
	}
	for _, p := range c.Probes[1:] {
		t := tallies[p.Place]
		missing := t.Counts[MissingVerdict]
		grades.Fields = append(grades.Fields, run.FieldGrades{Valid: t.Counts[Passed], Empty: t.Counts[Skipped], Missing: missing, Invalid: t.Failed() - missing})
	}
	return run.Outcome{Status: c.status(own.Failed() == 0), Checked: own.Checked(), Failed: own.Failed(), Grades: grades}
}

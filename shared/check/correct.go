package check

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/source"
)

// Auditing is the kind of rule that lists the values which a Target's corrections have matched. Only a pipeline's jobs have it.
const Auditing rule.Kind = "correction"

// Target is a rule with the corrections of the rows that it fails. They are a layer of views between the scan and the rewrite,
// so they cost no pass of their own. Each target sees the values as those before it have left them.
type Target struct {
	// Audit is the id of the job's rule that lists what the corrections do.
	Audit string    `json:"audit"`
	Rule  rule.Rule `json:"rule"`
	// Filter is the entity's, if the rule is under it.
	Filter string `json:"filter,omitempty"`
	// Corrections holds them from the oldest to the newest.
	Corrections []load.Correction `json:"corrections"`
	// Failed is given for a rule that is Keyed.
	Failed Positions `json:"failed,omitempty"`
}

// Keyed reports whether it takes other rows to tell that one fails a rule, so that a scan cannot.
func Keyed(r rule.Rule) bool { return r.Kind == rule.Unique || r.Kind == rule.ForeignKey }

// Positions is those of some rows in their order, each as its distance from the one before.
type Positions []byte

// PackPositions takes them in their order.
func PackPositions(sorted []int64) (packed Positions) {
	var last int64
	for _, position := range sorted {
		packed, last = binary.AppendVarint(packed, position-last), position
	}
	return packed
}

// Unpack returns them in their order.
func (p Positions) Unpack() (sorted []int64) {
	for last := int64(0); len(p) > 0; {
		distance, size := binary.Varint(p)
		last, p = last+distance, p[max(size, 1):]
		sorted = append(sorted, last)
	}
	return sorted
}

// Loosen has a table give as text each corrected field that it stores in another type than the declared one. That type may not hold
// the corrected value, as an integer does not hold the postcode 01067.
func (r *Rewrite) Loosen(t *source.Table, e entity.Entity) {
	for _, name := range r.CorrectedFields() {
		i, declared := entity.IndexName(t.FieldNames(), name), e.Field(name).Type
		if i >= 0 && declared != "" && declared != t.Fields[i].Stored && t.Fields[i].Stored != source.Nested {
			t.Fields[i].SQL = varchar
		}
	}
}

// CorrectedFields names those that a rewrite, which may be nil, has corrections for.
func (r *Rewrite) CorrectedFields() (names []string) {
	for _, target := range cmp.Or(r, &Rewrite{}).Correct {
		for _, correction := range target.Corrections {
			if !slices.Contains(names, correction.Field) {
				names = append(names, correction.Field)
			}
		}
	}
	return names
}

// layer is a compiled Target.
type layer struct {
	*compiler
	// Probe gathers the fields in use, and its reasons and verdicts are the outcomes of the rows that a correction has matched.
	*Probe
	amendments []amendment
	// judged holds the fields that the rule reads, and amended those of them that have corrections.
	judged, amended []source.Field
	found           map[string]source.Field
	// keys holds the SQL by which a field is compared as a type.
	keys       map[typedField]part
	conditions parts
	formulas   parts
	// pick and verdict are the views with a row's correction and what became of it.
	pick, verdict string
	// original and corrected hold a WHEN for each amended field.
	original, corrected []string
}

// amendment is a compiled correction.
type amendment struct {
	load.Correction
	// field and formula are places in the layer's lists, and tests holds those of conditions. A fixed value has no formula: -1.
	field, formula int
	tests          []int
	equalities     []equality
	// problem says why it cannot be applied to any row.
	problem *rule.Problem
}

// correct adds the layers of the rewrite's targets. One whose rule cannot run is left out, since its check will say why.
func (c *compiler) correct() {
	for _, target := range cmp.Or(c.Rewrite, &Rewrite{}).Correct {
		if l, err := c.newLayer(target); err == nil {
			l.finish()
			c.layers[target.Audit] = l
		}
	}
}

func (c *compiler) newLayer(target Target) (*layer, error) {
	r := c.relations[0]
	if r.Err != "" || r.Table.Fields == nil {
		return nil, errors.New("there are no records")
	}
	l := &layer{compiler: c, Probe: &Probe{Relation: r, check: &Check{Rule: target.Rule}, otherwise: fmt.Sprint(Passed)}}
	l.found, l.keys = map[string]source.Field{}, map[typedField]part{}
	failing, err := l.failing(target)
	if err != nil {
		return nil, err
	}
	l.reason(load.Amended)
	for _, correction := range load.ByPrecedence(target.Corrections) {
		l.amendments = append(l.amendments, l.amend(correction))
	}
	l.choose(failing)
	return l, nil
}

// failing returns what is true for the rows that fail the rule. A row that may not even be in its scope has no failed value.
func (l *layer) failing(target Target) (func(*Binding) string, error) {
	r := l.Relation
	if Keyed(target.Rule) {
		failed := target.Failed.Unpack()
		l.judged = r.Table.Fields
		return func(b *Binding) string {
			return b.Calls.Call(duck.Boolean, func(args []duck.Vector, out *duck.Vector) {
				for i, position := range duck.Values[int64](args[0]) {
					_, duck.Values[bool](*out)[i] = slices.BinarySearch(failed, position)
				}
			}, "pos")
		}, nil
	}
	scoped, p := *l.compiler, &Probe{Relation: r, check: l.check, otherwise: fmt.Sprint(Passed)}
	var err error
	if scoped.filter, err = scoped.compileFilter(r, target.Filter); err != nil {
		return nil, err
	} else if err := scoped.scope(p, -1); err != nil {
		return nil, err
	}
	first := FirstReason + len(p.Reasons)
	p.Shown = nil
	if err := kinds[target.Rule.Kind](&scoped, p); err != nil {
		return nil, err
	}
	for _, shown := range p.Shown {
		field, _ := r.Table.Lookup(shown.Name)
		l.judged = append(l.judged, field)
	}
	return func(*Binding) string { return fmt.Sprintf("(%s) >= %d", p.Verdict(), first) }, nil
}

// amend compiles a correction. What is wrong with it concerns only the rows that it matches.
func (l *layer) amend(correction load.Correction) amendment {
	a := amendment{Correction: correction, field: -1, formula: -1}
	fail := func(key string, err error) {
		if err != nil && a.problem == nil {
			a.problem = &rule.Problem{Key: key, Message: err.Error()}
		}
	}
	field, err := l.find(correction.Field)
	switch {
	case err != nil:
		fail("field", err)
	case !slices.Contains(l.judged, field):
		fail("field", fmt.Errorf("the rule does not judge %s", field.Name))
	case field.Stored == source.Nested:
		fail("field", fmt.Errorf("%s is nested, and a correction amends a plain value: use a transform", field.Name))
	default:
		if a.field = slices.Index(l.amended, field); a.field < 0 {
			a.field, l.amended = len(l.amended), append(l.amended, field)
		}
	}
	for i, condition := range correction.When {
		fail(fmt.Sprintf("when[%d]", i), l.addCondition(&a, condition))
	}
	if a.Value == nil && strings.EqualFold(strings.TrimSpace(a.Formula), "NULL") {
		a.Value = new("")
	}
	if a.Value == nil {
		a.formula, err = l.formulas.place(a.Formula, "formulas", l.compileFormula)
		fail("formula", err)
	} else if a.field >= 0 {
		fail("value", l.Relation.checkFixed(field, *a.Value))
	}
	return a
}

// find is the table's, for the few names that thousands of corrections repeat.
func (l *layer) find(name string) (source.Field, error) {
	if field, known := l.found[name]; known {
		return field, nil
	}
	field, err := l.Relation.Table.Find(name)
	if err == nil {
		l.found[name] = field
	}
	return field, err
}

// part is a compiled condition or formula.
type part struct {
	sql      string
	operands []column
	// gives is the type of a formula's value.
	gives entity.Type
	err   error
}

// parts compiles each text once, since many corrections may share it.
type parts struct {
	list   []part
	places map[string]int
}

func (p *parts) place(text, noun string, compile func(string) part) (int, error) {
	i, known := p.places[text]
	if !known && len(p.list) == load.MaxCorrectionSQL {
		return -1, fmt.Errorf("the corrections of one rule have up to %d different %s", load.MaxCorrectionSQL, noun)
	} else if !known {
		if p.places == nil {
			p.places = map[string]int{}
		}
		i, p.list = len(p.list), append(p.list, compile(text))
		p.places[text] = i
	}
	if err := p.list[i].err; err != nil {
		return -1, err
	}
	return i, nil
}

// apart compiles a part with a probe of its own. A field whose spelling is in doubt then stops only the corrections that read it.
func (l *layer) apart(compile func(*Probe) part) part {
	p := &Probe{Relation: l.Relation, check: &Check{}}
	made := compile(p)
	for _, use := range p.check.Uses {
		made.err = firstError(made.err, use.doubt())
	}
	return made
}

// describe returns the type of an expression over some columns, or why SQL refuses it.
func (l *layer) describe(sql string, operands []column) (string, error) {
	list := []string{"NULL"}
	for _, operand := range operands {
		if item := "NULL::" + operand.sql + " AS " + operand.value(); !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	_, types, err := l.db.Describe(l.ctx, "SELECT "+sql+" FROM (SELECT "+strings.Join(list, ", ")+")")
	if err != nil {
		return "", err
	}
	return types[0], nil
}

// auditing lists each value that a correction has matched, beside what became of it.
func auditing(c *compiler, p *Probe) error {
	var key []string
	for _, shown := range p.Shown {
		key = append(key, shown.SQL)
	}
	columns := []string{"NULL", "NULL", "NULL", "NULL", "NULL"}
	if l := c.layers[p.check.Rule.ID]; l != nil && len(l.amended) > 0 {
		p.Reasons, p.cases, p.otherwise = l.Reasons, nil, l.verdict
		p.check.Uses = append(p.check.Uses, l.check.Uses...)
		byField := func(cases []string) string {
			return "(CASE " + pickedField(l.pick) + " " + strings.Join(cases, " ") + " END)"
		}
		columns = []string{"concat_ws(', ', " + cmp.Or(strings.Join(key, ", "), "NULL") + ")", l.describePicked("field", func(a amendment) string {
			return l.amended[a.field].Name
		}), byField(l.original), byField(l.corrected), l.describePicked("id", func(a amendment) string { return a.ID })}
	}
	p.Shown = nil
	for i, name := range []string{"key", "field", "original", "corrected", "correction"} {
		p.Shown = append(p.Shown, Shown{Name: name, SQL: columns[i]})
	}
	return nil
}

package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/source"
)

// The verdicts on a row. From FirstReason on, a verdict stands for one of the probe's Reasons.
const (
	Passed = iota
	Skipped
	// OutsideRule is a record of the entity that the rule's own arguments leave out.
	OutsideRule
	OutsideEntity
	// Noted passes, and is counted apart.
	Noted
	FirstReason
)

// Probe is what one rule finds out about each row of one relation.
type Probe struct {
	Relation *Relation
	// Place is the probe's place among those of its relation.
	Place   int
	Reasons []string
	// Shown holds the entity's key, and then the fields that the rule read.
	Shown []Shown
	// Gauge is the SQL of a BIGINT whose largest value among the passed rows is wanted, or "".
	Gauge   string
	Streams []*Stream

	check *Check
	// cases holds the tests in the order in which they are tried, and otherwise the verdict when none holds.
	cases     []string
	otherwise string
	// compared is, under a window, the SQL that is true for all the rows that no filter rules out. Otherwise it is "".
	compared string
}

func (c *Check) probe(r *Relation) *Probe {
	p := &Probe{Relation: r, check: c, otherwise: fmt.Sprint(Passed)}
	for _, name := range r.Entity.Key {
		if field, ok := r.Table.Lookup(name); ok {
			p.show(field)
		}
	}
	c.Probes = append(c.Probes, p)
	return p
}

// Verdict returns the SQL of a SMALLINT that holds the verdict on a row.
func (p *Probe) Verdict() string {
	if len(p.cases) == 0 {
		return "(" + p.otherwise + ")::SMALLINT"
	}
	return "CASE " + strings.Join(p.cases, " ") + " ELSE (" + p.otherwise + ")::SMALLINT END"
}

// Column returns the name under which the verdict is kept.
func (p *Probe) Column() string { return fmt.Sprintf("v%d", p.Place) }

// when gives a verdict to the rows that have none yet, and for which the SQL is true. For "" it does nothing.
func (p *Probe) when(sql string, verdict int) {
	if test := fmt.Sprintf("WHEN %s THEN %d::SMALLINT", sql, verdict); sql != "" && !slices.Contains(p.cases, test) {
		p.cases = append(p.cases, test)
	}
}

// reason returns the verdict that stands for a reason.
func (p *Probe) reason(format string, args ...any) int {
	reason := fmt.Sprintf(format, args...)
	if !slices.Contains(p.Reasons, reason) {
		p.Reasons = append(p.Reasons, reason)
	}
	return FirstReason + slices.Index(p.Reasons, reason)
}

// failUnreadable fails the rows in which a column has a value that cannot be read.
func (p *Probe) failUnreadable(c column) {
	if c.bad != "" {
		p.when(c.bad, p.reason("%s %s", c.field.Name, c.why))
	}
}

// judge skips the rows without a value in a column, and fails those with one that cannot be read.
func (p *Probe) judge(c column) {
	p.when(c.missing, Skipped)
	p.failUnreadable(c)
}

func (p *Probe) show(field source.Field) {
	if shown := p.Relation.shown(field); !slices.Contains(p.Shown, shown) {
		p.Shown = append(p.Shown, shown)
	}
}

// fields looks up fields that the rule reads, and has them shown with its failed rows.
func (p *Probe) fields(names ...string) ([]source.Field, error) {
	fields := make([]source.Field, len(names))
	for i, name := range names {
		var err error
		if fields[i], err = p.Relation.Table.Find(name); err != nil {
			return nil, err
		}
		p.show(fields[i])
	}
	return fields, nil
}

func (p *Probe) field(name string) (source.Field, error) {
	fields, err := p.fields(name)
	if err != nil {
		return source.Field{}, err
	}
	return fields[0], nil
}

// use records that the rule's verdict depends on how a field's numbers or times are spelled.
func (p *Probe) use(field source.Field, as entity.Type) {
	if as.Numeric() || as.Temporal() && p.Relation.Entity.Field(field.Name).Format == "" {
		if use := (Use{p.Relation, field.Name, as.Temporal(), p.Relation.versions[field.Name]}); !slices.Contains(p.check.Uses, use) {
			p.check.Uses = append(p.check.Uses, use)
		}
	}
}

// asStored asks for a field in whatever type it is scanned in.
const asStored entity.Type = "stored"

// as returns a field as a value of a type.
func (p *Probe) as(field source.Field, as entity.Type) column {
	p.use(field, as)
	switch r := p.Relation; {
	case as.Numeric():
		return r.number(field, r.numberType(field))
	case as.Temporal():
		return r.time(field)
	case as == entity.Boolean:
		return r.boolean(field)
	case as == source.Interval:
		return r.parsedAs(field, as, r.derive(parsed, field, "interval", "TRY_CAST("+r.written(field)+" AS INTERVAL)"), "INTERVAL")
	case as == source.Nested || as == asStored:
		return r.stored(field)
	default:
		return r.text(field)
	}
}

// read returns a field as a value of a type, and fails the rows in which it is not one.
func (p *Probe) read(field source.Field, as entity.Type) column {
	c := p.as(field, as)
	if c.bad != "" {
		p.show(field)
		p.failUnreadable(c)
	}
	return c
}

func (p *Probe) instant(field source.Field) column {
	p.use(field, entity.Timestamp)
	return p.Relation.instant(field)
}

// either joins with OR the tests that are not "".
func either(tests ...string) string {
	tests = slices.DeleteFunc(tests, func(test string) bool { return test == "" })
	if len(tests) == 0 {
		return ""
	}
	return "(" + strings.Join(tests, " OR ") + ")"
}

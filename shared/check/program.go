// Package check turns rules into SQL over the columns of a scan, and turns what the scan counted into verdicts.
// Each kind of rule has a file of its own, and an entry in kinds.
package check

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
)

var kinds = map[rule.Kind]func(*compiler, *Probe) error{
	rule.NotNull:        notNull,
	rule.Unique:         unique,
	rule.ForeignKey:     foreignKey,
	rule.AcceptedValues: acceptedValues,
	rule.Range:          inRange,
	rule.Length:         length,
	rule.Pattern:        pattern,
	rule.Token:          validToken,
	rule.Expression:     expression,
	rule.SQL:            query,
	rule.RowCount:       rowCount,
	rule.Aggregate:      aggregate,
	rule.Schema:         schema,
	rule.Freshness:      freshness,
	rule.Custom:         custom,
	Rewriting:           rewriting,
	Breaching:           breaching,
	Grading:             grading,
	Previewing:          previewing,
	Auditing:            auditing,
}

// Input is all that compiling needs. The same input always gives the same program.
type Input struct {
	Entities []entity.Entity
	// Entity names the one whose rules these are.
	Entity string
	Rules  []rule.Rule
	Now    time.Time
	// Data holds the entity's own table first, and then the tables that its rules refer to, which no filter has narrowed.
	Data []*Data
	// Cutoffs holds, by rule, the position of the last row that its limit lets in.
	Cutoffs map[int]int64
	// Errors holds, by rule, why it cannot run. Such a rule is left out of the scans.
	Errors map[int]string
	// Rewrite is what the rule of the kind Rewriting does.
	Rewrite *Rewrite
	// Gating refuses a rule that cannot fail.
	Gating bool
	// Listing says that the table is a list of files. The terms of the filter that need more than its fields are ignored.
	Listing bool
}

// Program is the compiled form of the rules on one entity.
type Program struct {
	// Relations has an entry for each of the input's Data, and Checks one for each rule.
	Relations []*Relation
	Checks    []*Check
}

// Check is one compiled rule.
type Check struct {
	Rule rule.Rule
	// Err says why the rule cannot run.
	Err error
	// Probes holds first the probe of the rule's own entity, and then those of the tables that it refers to.
	Probes  []*Probe
	Matches []*Match
	Whole   *Whole
	Records *Records
	Output  *Output
	Uses    []Use
	// AllFields is set when the rule depends on the full list of its tables' fields.
	AllFields bool

	gating bool
	// conclude finishes the outcome of a table-level rule.
	conclude func(Totals) (run.Status, string)
}

type compiler struct {
	ctx context.Context
	db  *duck.DB
	*Input
	relations []*Relation
	// now is in the zone of the rules' entity.
	now time.Time
	// filter is the entity's, once it has been compiled.
	filter *filter
	// layers holds those of the rewrite's corrections, by the id of the rule that lists what each does.
	layers map[string]*layer
}

// Compile compiles each rule. A rule that cannot run has Err set, and leaves the others standing.
func Compile(ctx context.Context, db *duck.DB, in Input) (*Program, error) {
	c, err := newCompiler(ctx, db, in)
	if err != nil {
		return nil, err
	}
	c.correct()
	program := &Program{Relations: c.relations}
	for i, definition := range in.Rules {
		check := &Check{Rule: definition, gating: in.Gating}
		if message, failed := in.Errors[i]; failed {
			check.Err = errors.New(message)
		} else if check.Err = c.compile(check, i); check.Err == nil {
			for _, p := range check.Probes {
				p.Place, p.Relation.Probes = len(p.Relation.Probes), append(p.Relation.Probes, p)
			}
		}
		program.Checks = append(program.Checks, check)
	}
	for _, r := range c.relations {
		r.finish()
	}
	return program, context.Cause(ctx)
}

func newCompiler(ctx context.Context, db *duck.DB, in Input) (*compiler, error) {
	c := &compiler{ctx: ctx, db: db, Input: &in, layers: map[string]*layer{}}
	zone, err := in.entity(in.Entity).Zone()
	if err != nil {
		return nil, err
	}
	c.now = in.Now.In(zone)
	for _, data := range in.Data {
		r := newRelation(data, in.entity(data.Table.Entity))
		r.utc = zone == time.UTC
		if r.zone, err = r.Entity.Zone(); err != nil {
			return nil, err
		}
		c.relations = append(c.relations, r)
	}
	return c, nil
}

func (c *compiler) compile(check *Check, index int) error {
	kind, own := kinds[check.Rule.Kind], c.relations[0]
	if kind == nil {
		return fmt.Errorf("this version of Assay has no rules of kind %q", check.Rule.Kind)
	} else if own.Err != "" {
		return errors.New(own.Err)
	}
	p := check.probe(own)
	if err := c.scope(p, index); err != nil {
		return err
	}
	return kind(c, p)
}

func (in *Input) entity(name string) entity.Entity { return entity.Named(in.Entities, name) }

// referenced returns the relation with all the records of an entity. It is the rules' own unless a filter narrows that.
func (c *compiler) referenced(name string) (*Relation, error) {
	for i := len(c.relations) - 1; i >= 0; i-- {
		if r := c.relations[i]; r.Entity.Name == name && r.Err != "" {
			return nil, errors.New(r.Err)
		} else if r.Entity.Name == name {
			return r, nil
		}
	}
	return nil, fmt.Errorf("there is no entity %q", name)
}

package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
)

// The kinds that only a pipeline's jobs have. Rewriting carries out the job's Rewrite, and fails the rows for which it cannot.
// Breaching fails the rows in which the rule's field breaks its contract.
const (
	Rewriting rule.Kind = "step"
	Breaching rule.Kind = "contract"
)

// Rewrite is a step that makes a new table of the entity's. With none of its kinds set, that is a copy.
type Rewrite struct {
	Transform []load.Assignment `json:"transform,omitempty"`
	Clean     bool              `json:"clean,omitempty"`
	Shape     *Shape            `json:"shape,omitempty"`
	Script    *rule.Script      `json:"script,omitempty"`
	// Correct is applied to the records before a copy or a Shape is made of them.
	Correct []Target `json:"correct,omitempty"`
	// Only, unless it is nil, is the rows that a copy has.
	Only Positions `json:"only,omitempty"`
	// Folder is where among the details the new table goes.
	Folder string `json:"folder"`
}

// Output is the table that a rewrite makes.
type Output struct {
	Columns []OutputColumn
	// Drops leaves out the rows that fail. Otherwise they stay, without the values that could not be made.
	Drops bool
	// Operands names the fields that a transform has read.
	Operands []string
	// Drift lists the ways in which the fields are not those of the stored table.
	Drift []string
}

// OutputColumn is one field of an Output. Its type is whatever SQL makes it, unless it is the table's own field, Kept as it was.
type OutputColumn struct {
	Name, SQL string
	Kept      *source.Field
	// Text is set when text that comes out of SQL is known to be no more than that.
	Text bool
	// Spells is the type of which it is text in the canonical spelling, or "".
	Spells entity.Type
}

func rewriting(c *compiler, p *Probe) error {
	if c.Rewrite == nil {
		return errors.New("only a pipeline has steps")
	} else if c.Rewrite.Script != nil {
		return scripting(p, *c.Rewrite.Script)
	}
	r, out := p.Relation, &Output{}
	p.check.AllFields, p.check.Output = true, out
	if shape := c.Rewrite.Shape; shape != nil {
		return shape.compile(p, out)
	}
	for _, field := range r.Table.Fields {
		out.Columns = append(out.Columns, OutputColumn{Name: field.Name, SQL: r.raw(field), Kept: &field})
		if c.Rewrite.Only != nil && field.Text() {
			r.observe(field)
		}
	}
	if c.Rewrite.Clean {
		return cleanAll(p, out)
	}
	for _, assignment := range c.Rewrite.Transform {
		if err := c.assign(p, out, assignment); err != nil {
			return fmt.Errorf("the transform of %s: %w", assignment.Field, err)
		}
	}
	return nil
}

// set replaces the column with a name, or else adds it.
func (o *Output) set(column OutputColumn) {
	if i := slices.IndexFunc(o.Columns, func(old OutputColumn) bool { return entity.SameName(old.Name, column.Name) }); i >= 0 {
		o.Columns[i] = column
	} else {
		o.Columns = append(o.Columns, column)
	}
}

// compileValue returns the SQL that works out a value from one record, and the columns that it reads.
func (c *compiler) compileValue(p *Probe, sql string) (string, []column, error) {
	tree, err := c.parseExpression(sql)
	if err != nil {
		return "", nil, err
	}
	t, err := c.rowTyper(p, tree)
	if err != nil {
		return "", nil, err
	} else if name := t.aggregateIn(tree); name != "" {
		return "", nil, fmt.Errorf("it cannot hold the aggregate %s, since it works on one record at a time", name)
	}
	// Undeclared text that is only passed on stays as it is written.
	need := unknown
	if t.classOf(tree) == open {
		need = text
	}
	return c.rewrite(t, tree, need)
}

func (c *compiler) assign(p *Probe, out *Output, assignment load.Assignment) error {
	sql, operands, err := c.compileValue(p, assignment.SQL)
	if err != nil {
		return err
	}
	for _, operand := range operands {
		p.show(operand.field)
		p.failUnreadable(operand)
		out.Operands = append(out.Operands, operand.field.Name)
	}
	p.when("TRY(("+sql+") IS NULL) IS NULL", p.reason("%s cannot be worked out for this row", assignment.Field))
	out.set(OutputColumn{Name: assignment.Field, SQL: "TRY(" + sql + ")"})
	return nil
}

// judgeStep names each way in which a step has failed. Whether there are records at all is for the load to judge.
func (c *Check) judgeStep(t Totals) (run.Status, string) {
	faults := c.unreadable(t)
	if c.Output != nil {
		faults = append(slices.Clone(c.Output.Drift), faults...)
	}
	return c.status(len(faults) == 0), strings.Join(faults, "; ")
}

package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/source"
)

// Shape is the last rewrite of a load: it gives each field the type in which it is stored, and compares the fields with the table's.
type Shape struct {
	// Stored holds the table's columns. It is nil for a table that is yet to be made.
	Stored     []load.Column `json:"stored,omitempty"`
	AllowExtra bool          `json:"allowExtra,omitempty"`
	// AllowMissing leaves a field that the records lack without values.
	AllowMissing bool `json:"allowMissing,omitempty"`
	// Feeders names the fields that transforms have read and not set.
	Feeders []string `json:"feeders,omitempty"`
}

// newDecimals is the fewest that a new table's decimal column has, so that later loads fit it too.
const newDecimals = 9

var sqlTypes = map[entity.Type]string{
	"": varchar, entity.String: varchar, entity.Integer: bigint, entity.Number: "DOUBLE", entity.Boolean: "BOOLEAN",
	entity.Date: "DATE", entity.Timestamp: "TIMESTAMP WITH TIME ZONE", source.Interval: varchar,
}

// Named returns the fields that the entity speaks of.
func Named(e entity.Entity, present []string) (names []string) {
	all := slices.Concat(e.Key, e.FieldNames(), []string{e.Updated})
	for _, reference := range e.References {
		all = append(all, reference.Fields...)
	}
	for _, name := range all {
		if root, _ := entity.Root(name, present); root != "" && root != load.IngestedAt && entity.IndexName(names, root) < 0 {
			names = append(names, root)
		}
	}
	return names
}

func (s *Shape) compile(p *Probe, out *Output) error {
	r := p.Relation
	if r.Table.Fields == nil { // There is no record, nor a header.
		return nil
	}
	var placed []string
	for _, stored := range s.Stored {
		if stored.Name != load.IngestedAt {
			placed = append(placed, stored.Name)
			s.place(p, out, stored)
		}
	}
	declared := Named(r.Entity, r.Table.FieldNames())
	for _, name := range slices.Concat(r.Table.FieldNames(), declared) {
		i := entity.IndexName(declared, name)
		if entity.IndexName(placed, name) >= 0 || entity.SameName(name, load.IngestedAt) || i < 0 && entity.IndexName(s.Feeders, name) >= 0 {
			continue
		}
		field, present := r.Table.Lookup(name)
		if placed = append(placed, name); s.Stored != nil && !s.AllowExtra && present {
			out.Drift = append(out.Drift, name+" is new (to add it to the table, set allowExtra: true)")
		}
		s.place(p, out, load.Column{Name: r.Entity.Field(name).Name, SQL: r.newType(field)})
	}
	return nil
}

// newType returns the type in which a table would store a field that it does not have yet.
func (r *Relation) newType(field source.Field) string {
	switch as := r.typeOf(field); {
	case as == "" && entity.SameName(field.Name, r.Entity.Updated): // As text, it could not say which record is newer.
		return sqlTypes[entity.Timestamp]
	case as == source.Nested || as == entity.Decimal && strings.HasPrefix(field.SQL, "DECIMAL"),
		field.SQL == "DECIMAL(20,0)" && as == entity.Integer:
		return field.SQL
	case as == entity.Decimal && field.Text():
		return fmt.Sprintf("DECIMAL(38,%d)", min(max(r.evidence(field).Decimals, newDecimals), 37))
	case as == entity.Decimal:
		return fmt.Sprintf("DECIMAL(38,%d)", newDecimals)
	default:
		return sqlTypes[as]
	}
}

// place adds one column of the table, and fails the rows whose values it cannot hold.
func (s *Shape) place(p *Probe, out *Output, column load.Column) {
	r, target := p.Relation, source.StoredField(column.Name, column.SQL)
	sql := "NULL"
	field, somewhere := r.Table.Lookup(column.Name)
	_, absent := r.Table.Find(column.Name)
	switch {
	case !somewhere && s.AllowMissing:
	case !somewhere:
		out.Drift = append(out.Drift, column.Name+" is missing")
	case absent != nil && r.Table.Lacking(column.Name) != "" && !s.AllowMissing:
		out.Drift = append(out.Drift, column.Name+" is missing from "+r.Table.Lacking(column.Name))
	case !r.fits(field, target, column.SQL):
		out.Drift = append(out.Drift, fmt.Sprintf("%s is %s in the table, and here %s", column.Name, typeName(target.Stored, column.SQL),
			typeName(cmp.Or(r.typeOf(field), field.Stored), field.SQL)))
	default:
		sql = p.store(field, target.Stored, column.SQL)
	}
	out.Columns = append(out.Columns, OutputColumn{Name: column.Name, SQL: sql + "::" + column.SQL, Text: true})
}

func typeName(as entity.Type, sql string) string {
	if as == source.Nested {
		return sql
	}
	return string(as)
}

// fits reports whether a field is of the sort that a column holds. Undeclared text is of any, until a value proves otherwise.
func (r *Relation) fits(field, target source.Field, sql string) bool {
	switch as := cmp.Or(r.typeOf(field), field.Stored); {
	case as == source.Nested && !field.Text():
		return field.SQL == sql
	case as == "" || r.typeOf(field) == "" && entity.SameName(field.Name, r.Entity.Updated):
		return target.Stored != source.Nested
	case as == source.Interval || as == source.Nested:
		return sql == varchar
	case as.Numeric() && target.Stored.Numeric():
		return as == entity.Integer || target.Stored != entity.Integer || target.SQL != bigint && as == entity.Decimal
	default:
		return as == target.Stored
	}
}

// store returns the SQL of a field's value in a column's type. Nothing is rounded to fit, except to the nearest floating-point number.
func (p *Probe) store(field source.Field, as entity.Type, sql string) string {
	r := p.Relation
	p.use(field, as)
	var c column
	switch {
	case as == entity.Number && !storesNumbers(field):
		c = r.double(field, as)
	case as.Numeric():
		c = r.number(field, as)
	case as.Temporal():
		c = r.moment(field, as)
	case as == entity.Boolean:
		c = r.boolean(field)
	case as == source.Nested:
		c = r.stored(field)
	case field.Text() && len(r.Entity.Missing) == 0 && !r.Table.Broken() && r.Table.Flat():
		return "nullif(" + r.raw(field) + ", '')"
	case field.Text() && len(r.Entity.Missing) == 0 && !r.Table.Broken():
		return r.raw(field) // A format that tells empty text from none is taken at its word.
	default:
		c = r.text(field)
	}
	if c.bad != "" && (as != entity.Number || r.Entity.Field(field.Name).Type != "" || !storesNumbers(field)) {
		p.show(field)
		p.failUnreadable(c)
	}
	value := c.value()
	switch {
	case as == entity.Date:
		return "(DATE '1970-01-01' + " + value + "::INTEGER)"
	case as == entity.Timestamp:
		return "make_timestamptz(" + value + ")"
	case c.sql == sql || !as.Numeric():
		return value
	case sql == "DOUBLE":
		return "(" + asDouble(c) + ")"
	case c.sql == "DOUBLE" || c.sql == "FLOAT":
		value += "::VARCHAR" // It is the digits that count, and not the binary fraction behind them.
	}
	cast, back := "TRY_CAST("+value+" AS "+sql+")", "TRY_CAST(%s::VARCHAR AS %s) IS DISTINCT FROM %s"
	if as == entity.Number {
		back = "%[1]s IS NULL AND %[3]s IS NOT NULL"
	} else if value == c.value() {
		back = "TRY_CAST(%s AS %s) IS DISTINCT FROM %s"
	}
	p.show(field)
	p.when(fmt.Sprintf(back, cast, c.sql, c.value()), p.reason("%s does not fit the table's %s", field.Name, sql))
	return cast
}

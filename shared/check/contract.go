package check

import (
	"fmt"

	"github.com/assaydata/assay/shared/clean"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/value"
)

// cleaning is what contracts make of one field. Its parts are SQL.
type cleaning struct {
	// invalid and refused are true where a value is, and cleaned is the field as it is to be.
	invalid, refused, cleaned string
	// why says what is wrong with an invalid value.
	why string
	// respelled is set when cleaned has numbers with a point, whatever their files have.
	respelled bool
}

// cleaning returns that of a field, or false if no contract judges it.
func (p *Probe) cleaning(field source.Field) (cleaning, bool) {
	return p.cleaningAs(field, field.Stored == source.Nested || p.Relation.Table.Loose())
}

// cleaningAs is cleaning, with a say in whether text may be a list or an object.
func (p *Probe) cleaningAs(field source.Field, nested bool) (cleaning, bool) {
	r := p.Relation
	if cleaner, ok := clean.For(r.Entity, field.Name, r.Table.FieldNames()); ok {
		return r.cleanTokens(field, cleaner, nested), true
	}
	declared := r.Entity.Field(field.Name)
	if declared.Error == "" || declared.Validation == entity.Unchecked || declared.Type == "" {
		return cleaning{}, false
	}
	// Without a token, a value is invalid if it is not of its type. Nothing is certain enough to fix one.
	c := p.as(field, declared.Type)
	if c.bad == "" {
		return cleaning{}, false
	}
	result := cleaning{invalid: "coalesce(" + c.bad + ", false)", refused: "false", cleaned: r.raw(field), why: c.why}
	switch declared.Error {
	case entity.Refuse:
		result.refused = result.invalid
	case entity.Replace:
		// The project file's decimal mark need not be the data's.
		if n, ok := value.ParseNumber(declared.ErrorReplacement, value.Point); ok && declared.Type.Numeric() && field.Text() {
			result.cleaned = fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s::VARCHAR END", c.bad, duck.Text(n.String()), c.value())
			result.respelled = true
			break
		}
		result.cleaned = fmt.Sprintf("CASE WHEN %s THEN %s::%s ELSE %s END", c.bad, duck.Text(declared.ErrorReplacement), field.SQL, r.raw(field))
	case entity.Clear, entity.Fix:
		result.cleaned = fmt.Sprintf("CASE WHEN NOT %s THEN %s END", result.invalid, r.raw(field))
	}
	return result, true
}

func (r *Relation) cleanTokens(field source.Field, cleaner *clean.Cleaner, nested bool) cleaning {
	const valid, invalid, refused = 0, 1, 2
	text, words := r.written(field), r.Entity.Missing
	verdict := duck.Name(r.define(parsed, field, "contract", func(b *Binding) string {
		return b.Calls.Call(duck.BigInt, func(args []duck.Vector, out *duck.Vector) {
			verdicts := duck.Values[int64](*out)
			for i := range verdicts {
				if verdicts[i] = valid; value.Missing(args[0].Text(i), words) {
					continue
				} else if result := cleaner.Clean(args[0].Text(i), nested); result.Refused {
					verdicts[i] = refused
				} else if result.Invalid {
					verdicts[i] = invalid
				}
			}
		}, text)
	}))
	kept, cast := text, ""
	if field.Stored == source.Nested && !field.Text() {
		kept, cast = r.raw(field), "::JSON::"+field.SQL
	}
	mended := r.define(cleaned, field, "cleaned", func(b *Binding) string {
		mend := b.Calls.Call(duck.Varchar, func(args []duck.Vector, out *duck.Vector) {
			for i := range duck.Values[int64](args[1]) {
				if result := cleaner.Clean(args[0].Text(i), nested); result.Null {
					out.SetNull(i)
				} else {
					out.SetText(i, result.Text)
				}
			}
		}, text, verdict)
		return fmt.Sprintf("CASE WHEN %s = %d THEN %s%s ELSE %s END", verdict, invalid, mend, cast, kept)
	})
	return cleaning{
		invalid: fmt.Sprintf("%s <> %d", verdict, valid), refused: fmt.Sprintf("%s = %d", verdict, refused), cleaned: duck.Name(mended), why: cleaner.Why(),
	}
}

// cleanAll applies every contract. The rows that it fails are the refused ones, so they are shown whole.
func cleanAll(p *Probe, out *Output) error {
	out.Drops = true
	for _, field := range p.Relation.Table.Fields {
		p.show(field)
		if c, judged := p.cleaning(field); judged {
			p.when(c.refused, p.reason("%s %s", field.Name, c.why))
			if i := entity.IndexName(p.Relation.Table.FieldNames(), field.Name); c.respelled {
				out.Columns[i] = OutputColumn{Name: field.Name, SQL: c.cleaned, Spells: p.Relation.typeOf(field)}
			} else if field.Text() || field.Stored == source.Nested {
				out.Columns[i].SQL = c.cleaned
			} else {
				out.Columns[i] = OutputColumn{Name: field.Name, SQL: c.cleaned}
			}
		}
	}
	return nil
}

// breaching lists the invalid values of a field, each beside what a clean step makes of it.
func breaching(_ *compiler, p *Probe) error {
	table := p.Relation.Table
	p.check.AllFields = true
	root, _ := entity.Root(p.check.Rule.Field, table.FieldNames())
	// A field that a later step makes has nothing to clean yet.
	field, present := table.Lookup(root)
	c, judged := p.cleaning(field)
	if !present || !judged {
		return nil
	}
	p.show(field)
	after := c.cleaned + "::VARCHAR"
	if field.Stored == source.Nested && !field.Text() {
		after = "to_json(" + c.cleaned + ")::VARCHAR"
	}
	p.Shown = append(p.Shown, Shown{Name: field.Name + " after", SQL: "CASE WHEN NOT " + c.refused + " THEN (" + after + ") END"})
	p.when(c.refused, p.reason("%s %s, so the record was refused", field.Name, c.why))
	p.when(c.invalid, p.reason("%s %s", field.Name, c.why))
	return nil
}

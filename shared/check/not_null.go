package check

import (
	"fmt"

	"github.com/assaydata/assay/shared/clean"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/source"
)

func notNull(_ *compiler, p *Probe) error {
	for _, name := range p.check.Rule.Fields {
		root, path := entity.Root(name, p.Relation.Table.FieldNames())
		field, err := p.field(root)
		if err != nil {
			return err
		}
		c := p.Relation.stored(field)
		if len(path) > 0 {
			p.when(p.Relation.absentAt(field, path), p.reason("%s is missing", name))
		} else {
			p.when(c.missing, p.reason("%s is missing", field.Name))
		}
		p.failUnreadable(c)
	}
	return nil
}

// absentAt returns the SQL that is true where a nested field has no value at or under a path.
func (r *Relation) absentAt(field source.Field, path []string) string {
	text, words := r.written(field), r.Entity.Missing
	return duck.Name(r.define(parsed, field, fmt.Sprintf("absent:%q", path), func(b *Binding) string {
		return b.Calls.Call(duck.Boolean, func(args []duck.Vector, out *duck.Vector) {
			for i := range out.Len {
				duck.Values[bool](*out)[i] = clean.Absent(args[0].Text(i), path, words)
			}
		}, text)
	}))
}

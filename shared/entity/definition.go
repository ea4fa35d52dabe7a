package entity

import "slices"

// Definition is all that says whether one of an entity's records is sound.
type Definition struct {
	// Fields holds those that declare a type, a format or a contract, without their descriptions.
	Fields  []Field  `json:"fields"`
	Missing []string `json:"missing,omitempty"`
}

// terms returns what of a declaration is part of a Definition.
func (f Field) terms() Field {
	f.Description = ""
	return f
}

// Bare reports whether the field declares nothing of its values.
func (f Field) Bare() bool { return f.terms() == Field{Name: f.Name} }

// Judged reports whether a value of the field, or the lack of one, can break its contract.
func (f Field) Judged() bool {
	return f.Required || f.Validation != Unchecked && (f.Token != "" || f.Type != "" && f.Type != String)
}

// Definition returns the entity's.
func (e Entity) Definition() Definition {
	d := Definition{Fields: []Field{}, Missing: e.Missing}
	for _, field := range e.Fields {
		if !field.Bare() {
			d.Fields = append(d.Fields, field.terms())
		}
	}
	return d
}

// Judged returns the fields whose contracts can be broken.
func (e Entity) Judged() []Field {
	return slices.DeleteFunc(slices.Clone(e.Fields), func(f Field) bool { return !f.Judged() })
}

// Amended returns the entity with the terms of some fields in place of those that it has for their names. Descriptions stay.
func (e Entity) Amended(fields []Field) Entity {
	e.Fields = slices.Clone(e.Fields)
	for _, field := range fields {
		if i := IndexName(e.FieldNames(), field.Name); i >= 0 {
			field.Name, field.Description = e.Fields[i].Name, e.Fields[i].Description
			e.Fields[i] = field
		} else if !field.Bare() {
			e.Fields = append(e.Fields, field.terms())
		}
	}
	return e
}

// Amendments returns what Amended takes to leave an entity with just the definition's terms.
func (d Definition) Amendments(from Definition) []Field {
	var fields []Field
	for _, field := range from.Fields {
		if IndexName(Entity{Fields: d.Fields}.FieldNames(), field.Name) < 0 {
			fields = append(fields, Field{Name: field.Name})
		}
	}
	return append(fields, d.Fields...)
}

// Changed names the fields whose terms are not as another definition has them.
func (d Definition) Changed(from Definition) []string {
	names := []string{}
	for _, field := range d.Amendments(from) {
		if field != (Entity{Fields: from.Fields}).Field(field.Name) {
			names = append(names, field.Name)
		}
	}
	return names
}

package check

import (
	"regexp"
	"strings"
	"sync"

	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/script/wire"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/value"
)

// scripting compiles a script step. Its code is fed every field as text from the staged parts, so no row can fail here.
// The scan only learns how each file spells its numbers.
func scripting(p *Probe, code rule.Script) error {
	code.Tables = nil
	records := &Records{Own: Loaded{Probe: p}, Rewrites: true}
	for _, field := range p.Relation.Table.Fields {
		records.Own.Fields = append(records.Own.Fields, LoadedField{Name: field.Name, Type: wire.String})
		if field.Text() {
			p.Relation.evidence(field)
		}
	}
	p.check.Rule.Script, p.check.Records, p.check.AllFields = &code, records, true
	return nil
}

var likeThousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`) })

// Speller returns what turns a number with a point into text that will be read as that number among a file's values of a field.
func (r *Relation) Speller(field source.Field, file int) func(number string) string {
	return r.speller(observation{field: field}, file)
}

// spellers returns what gives the Speller of each file, for a field's values as they now are.
func (r *Relation) spellers(field source.Field) func(file int) func(number string) string {
	o := r.observe(field)
	return func(file int) func(string) string { return r.speller(o, file) }
}

func (r *Relation) speller(o observation, file int) func(number string) string {
	hints := r.Table.Hints(file, o.field)
	comma := r.style(r.reading(o), o.field, file).Mark == value.Comma
	doubtful := comma || hints.Semicolons || hints.Sniffed == value.Comma
	return func(number string) string {
		if doubtful && likeThousands().MatchString(number) {
			number += "0"
		}
		if comma {
			return strings.Replace(number, ".", ",", 1)
		}
		return number
	}
}

package quality

import (
	"context"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/run"
)

// States counts records by their state.
type States struct {
	Valid      int64 `json:"valid"`
	Incomplete int64 `json:"incomplete"`
	Invalid    int64 `json:"invalid"`
}

// Measurement is what has been calculated of a table's present records, under one definition.
type Measurement struct {
	Definition string `json:"definitionId"`
	Complete   bool   `json:"complete" doc:"Every present file has been calculated under the definition."`

	Files           int      `json:"files"`
	FilesCalculated int      `json:"filesCalculated"`
	Records         *int64   `json:"records" doc:"All that the table holds, or null if some have not been counted."`
	Calculated      int64    `json:"calculated" doc:"The records that have been calculated under the definition. States and scores are of these alone."`
	Coverage        *float64 `json:"coverage" doc:"The share of the records that have been calculated, from 0 to 1, or null if that is not known."`

	States States       `json:"states"`
	Score  *float64     `json:"score" doc:"The share of the calculated records that are VALID, or null if there are none."`
	Fields []FieldScore `json:"fields"`
}

// FieldScore is how the calculated records keep one field's contract.
type FieldScore struct {
	Field string `json:"field"`
	run.FieldGrades
	Score *float64 `json:"score" doc:"The share of them with no finding in the field, or null if none has been judged."`
}

func share(part, whole int64) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

func scoreOf(field string, grades run.FieldGrades) FieldScore {
	sound := grades.Valid + grades.Empty
	return FieldScore{field, grades, share(sound, sound+grades.Findings())}
}

func scores(e entity.Entity, parts ...map[string]run.FieldGrades) []FieldScore {
	all := []FieldScore{}
	for _, field := range e.Judged() {
		var grades run.FieldGrades
		for _, p := range parts {
			grades.Add(p[field.Name])
		}
		all = append(all, scoreOf(field.Name, grades))
	}
	return all
}

// measure adds up the parts that count. It also returns the records that older parts have seen in the other files,
// and the places of the files that none has.
func (s survey) measure(t Table) (m Measurement, seen int64, uncounted []int) {
	m = Measurement{Definition: DefinitionID(t.Definition()), Files: len(s.stamps)}
	var fields []map[string]run.FieldGrades
	for _, p := range s.current {
		m.FilesCalculated, m.Calculated, fields = m.FilesCalculated+len(p.Files), m.Calculated+p.Records, append(fields, p.Fields)
		m.States = States{m.States.Valid + p.States.Valid, m.States.Incomplete + p.States.Incomplete, m.States.Invalid + p.States.Invalid}
	}
	free := s.free(s.current)
	m.Complete, m.Score, m.Fields = len(free) == 0, share(m.States.Valid, m.Calculated), scores(t.Entity, fields...)
	for _, p := range s.others {
		if claim(free, p) {
			seen += p.Records
		}
	}
	if len(free) == 0 {
		m.cover(seen)
	} else if m.Calculated == 0 {
		m.Coverage = new(0.0)
	}
	return m, seen, s.places(free)
}

// cover works out the coverage, given the number of records that have not been calculated.
func (m *Measurement) cover(rest int64) {
	m.Records = new(m.Calculated + rest)
	if m.Coverage = share(m.Calculated, *m.Records); m.Complete {
		m.Coverage = new(1.0)
	} else if m.Coverage == nil {
		m.Coverage = new(0.0)
	}
}

// Measurement returns the table's as it stands. It lists the files, and reads none of them.
func (m Meter) Measurement(ctx context.Context, t Table) (Measurement, error) {
	if err := t.Measurable(); err != nil {
		return Measurement{}, err
	}
	s, err := m.survey(ctx, t)
	if err != nil {
		return Measurement{}, err
	}
	measurement, _, _ := s.measure(t)
	return measurement, nil
}

package quality

import (
	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/run"
)

// Impact is what proposed contracts would make of the stored records.
type Impact struct {
	Definition string        `json:"definitionId" doc:"That of the proposed definition."`
	Changed    int64         `json:"changed" doc:"The records that would have another state."`
	Moves      []Move        `json:"moves"`
	Fields     []FieldChange `json:"fields"`
	Runs       []string      `json:"runs" doc:"Those whose details list the records that would change."`
}

// Move counts the records that would go from one state to another.
type Move struct {
	From    check.State `json:"from"`
	To      check.State `json:"to"`
	Records int64       `json:"records"`
}

// tally adds up the runs of a preview.
type tally struct {
	Moves  map[string]int64  `json:"moves,omitempty"`
	Fields []run.FieldGrades `json:"fields,omitempty"`
	Runs   []string          `json:"runs,omitempty"`
}

func (t *tally) add(r run.Run) {
	if t.Moves == nil {
		t.Moves, t.Fields = map[string]int64{}, make([]run.FieldGrades, len(r.Grades.Fields))
	}
	for move, records := range r.Grades.Reasons {
		t.Moves[move] += records
	}
	for i, grades := range r.Grades.Fields {
		t.Fields[i].Add(grades)
	}
	if r.Failed > 0 {
		t.Runs = append(t.Runs, r.ID)
	}
}

func (t tally) impact(present, proposed entity.Entity) *Impact {
	impact := &Impact{Definition: DefinitionID(proposed.Definition()), Moves: []Move{}, Runs: append([]string{}, t.Runs...)}
	for _, from := range check.States {
		for _, to := range check.States {
			if records := t.Moves[check.Move(from, to)]; records > 0 {
				impact.Changed, impact.Moves = impact.Changed+records, append(impact.Moves, Move{from, to, records})
			}
		}
	}
	// A table without files has had no run.
	grades := make([]run.FieldGrades, len(present.Judged())+len(proposed.Judged()))
	copy(grades, t.Fields)
	before, after := scores(present, byField(present, grades)), scores(proposed, byField(proposed, grades[len(present.Judged()):]))
	impact.Fields = compareFields(present.Definition(), proposed.Definition(), before, after)
	return impact
}

package quality

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/source"
)

// MaxChecked is the most records in one check.
const MaxChecked = 1000

// Checked is what field contracts make of one record.
type Checked struct {
	State    check.State `json:"qualityState"`
	Findings []Finding   `json:"findings"`
}

// Finding is one field in which a record breaks a contract.
type Finding struct {
	Field   string `json:"field"`
	Kind    string `json:"kind" enum:"INVALID,MISSING"`
	Message string `json:"message"`
}

// Check judges typed records in an instance that needs to reach nothing. It stores nothing, and applies no policy.
func (m Meter) Check(ctx context.Context, db *duck.DB, e entity.Entity, records []map[string]json.RawMessage) ([]Checked, error) {
	if len(records) == 0 || len(records) > MaxChecked {
		return nil, refuse("a check takes from 1 to %d records", MaxChecked)
	} else if err := fits(e); err != nil {
		return nil, err
	}
	file, err := m.writeLines(e, records)
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Path)
	// They are JSON, whatever the table is.
	e.Table, e.Query, e.Dialect = "", "", entity.Dialect{Decimal: e.Dialect.Decimal}
	job := Table{Entity: e}.job(source.Listed(e.Name, []source.File{file}))
	job.ID, job.Now, job.Rules = "check", m.Engine.Clock(), []rule.Rule{{Entity: e.Name, Kind: check.Grading}}
	c, verdicts, err := m.Engine.Verdicts(ctx, db, job)
	if _, unfit := errors.AsType[*engine.DataError](err); unfit && ctx.Err() == nil {
		return nil, refuse("%v", err)
	} else if err != nil {
		return nil, err
	} else if len(verdicts[0]) != len(records) {
		return nil, fmt.Errorf("%d records were given, but %d were judged", len(records), len(verdicts[0]))
	}
	checked, fields := make([]Checked, len(records)), e.Judged()
	for row := range checked {
		checked[row] = explain(c, fields, verdicts, row)
	}
	return checked, nil
}

func explain(c *check.Check, fields []entity.Field, verdicts [][]int16, row int) Checked {
	reason := func(probe int) string {
		if verdict := int(verdicts[probe][row]); verdict >= check.FirstReason {
			return c.Probes[probe].Reasons[verdict-check.FirstReason]
		}
		return ""
	}
	record := Checked{State: cmp.Or(check.State(reason(0)), check.Valid), Findings: []Finding{}}
	if len(fields) == 0 {
		record.State = check.Unchecked
	}
	for i, field := range fields {
		if verdict := verdicts[i+1][row]; verdict == check.MissingVerdict {
			record.Findings = append(record.Findings, Finding{field.Name, "MISSING", reason(i + 1)})
		} else if verdict > check.MissingVerdict {
			record.Findings = append(record.Findings, Finding{field.Name, "INVALID", reason(i + 1)})
		}
	}
	return record
}

// writeLines writes what contracts can reach of the records to a local file, which the caller must remove.
func (m Meter) writeLines(e entity.Entity, records []map[string]json.RawMessage) (source.File, error) {
	var reached []string
	for _, field := range e.Judged() {
		root, _, _ := strings.Cut(field.Name, ".")
		reached = append(reached, field.Name, root)
	}
	var lines bytes.Buffer
	for _, record := range records {
		// A record without a value would be taken for a blank line.
		marked := map[string]json.RawMessage{"(typed record)": json.RawMessage("true")}
		for name, value := range record {
			if entity.IndexName(reached, name) >= 0 {
				marked[name] = value
			}
		}
		if err := json.NewEncoder(&lines).Encode(marked); err != nil {
			return source.File{}, err
		}
	}
	file, err := os.CreateTemp(m.Engine.Temp, "typed-*.jsonl")
	if err != nil {
		return source.File{}, err
	}
	_, err = file.Write(lines.Bytes())
	if err = errors.Join(err, file.Close()); err != nil {
		return source.File{}, errors.Join(err, os.Remove(file.Name()))
	}
	return source.File{Name: "records", Path: file.Name(), End: int64(lines.Len())}, nil
}

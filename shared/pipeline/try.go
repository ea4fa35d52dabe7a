package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/assaydata/assay/shared/delta"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/run"
)

// MaxTried is the most records in a test.
const MaxTried = 1000

// Try takes typed records through the steps and the checks of one of a pipeline's tables, or of the main one for "".
// It touches no table and no destination. The gate should have a scratch engine, whose Launch waits, since it leaves runs and staging there.
func (g Gate) Try(ctx context.Context, request Request, entityName string, records []map[string]any) (tried []load.Tried, _ error) {
	if len(records) == 0 || len(records) > MaxTried {
		return nil, refuse("records", "a test takes from 1 to %d records", MaxTried)
	}
	err := g.tryOut(ctx, request, entityName, func(t *table) error {
		if err := t.tryRecords(ctx, records); err != nil && !errors.Is(err, errStepFailed) {
			return err
		}
		if i := slices.IndexFunc(t.report.Checks, func(c load.Check) bool { return c.Status == run.Error }); i >= 0 {
			return refuse("records", "%s: %s", t.report.Checks[i].Name, t.report.Checks[i].Message)
		}
		tried = make([]load.Tried, len(records))
		for i := range tried {
			tried[i] = load.Tried{Input: records[i], Failures: []string{}}
		}
		return errors.Join(t.showOutputs(ctx, tried), t.showFailures(ctx, tried))
	})
	return tried, err
}

// tryOut calls f with one of a pipeline's tables in a load of its own, which nothing lists. Other entities are as they are stored.
func (g Gate) tryOut(ctx context.Context, request Request, entityName string, f func(*table) error) error {
	if err := request.check(); err != nil {
		return err
	}
	r := newRecord(load.ID(run.NewID(g.Engine.Clock())), request, g.Engine.Clock(), "test")
	index, err := TableIndex(r.Load, entityName)
	if err != nil {
		return err
	} else if err := g.write(ctx, &r); err != nil {
		return err
	}
	w := &work{Gate: g, Request: request, record: &r}
	if w.temp, err = os.MkdirTemp(g.Engine.Temp, "load-"); err != nil {
		return err
	}
	defer w.cleanUp()
	for err = errLocated; errors.Is(err, errLocated); {
		w.begin()
		t := w.tables[index]
		w.tables, t.Snapshot = nil, &delta.Snapshot{Version: -1}
		err = f(t)
	}
	return err
}

func (t *table) tryRecords(ctx context.Context, records []map[string]any) (err error) {
	var lines bytes.Buffer
	for _, record := range records {
		if err := json.NewEncoder(&lines).Encode(record); err != nil {
			return err
		}
	}
	path := filepath.Join(t.temp, "typed")
	if err := os.WriteFile(path, lines.Bytes(), 0o600); err != nil {
		return err
	} else if t.staged, err = t.listKept(ctx, "typed", path); err != nil {
		return err
	}
	// Nobody types every field.
	t.From, t.Options.Skip = load.From{}, []string{schemaCheck}
	if err := t.runSteps(ctx); err != nil {
		return err
	} else if err := t.locate(ctx, t); err != nil {
		return err
	}
	return t.runChecks(ctx, slices.Concat(t.planSteps(), t.planKeys()))
}

// typed returns the record with a row's number.
func typed(tried []load.Tried, row string) *load.Tried {
	n, err := strconv.Atoi(row)
	if err != nil || n < 1 || n > len(tried) {
		return &load.Tried{}
	}
	return &tried[n-1]
}

func (t *table) showOutputs(ctx context.Context, tried []load.Tried) error {
	query, err := t.stagedRows(ctx, t.kept.Staged)
	if err != nil || query == "" {
		return err
	}
	db, err := t.database(ctx)
	if err != nil {
		return err
	}
	names := t.staged.FieldNames()
	return db.Chunks(ctx, "SELECT COLUMNS(*)::VARCHAR FROM ("+query+")", func(columns []duck.Vector) error {
		for i := range columns[0].Len {
			output := map[string]*string{}
			for c, name := range names {
				if output[name] = nil; !columns[c+2].Null(i) {
					output[name] = new(strings.Clone(columns[c+2].Text(i)))
				}
			}
			typed(tried, columns[1].Text(i)).Output = output
		}
		return nil
	})
}

func (t *table) showFailures(ctx context.Context, tried []load.Tried) error {
	reader, err := details.Open(ctx, t.Engine.Details, t.temp)
	if err != nil {
		return err
	}
	defer reader.Close()
	each := func(id string, f func(record *load.Tried, reason string)) error {
		r, err := t.Engine.Runs.Get(ctx, id)
		// A table with both columns names rows. A custom rule's or a query's need not.
		i := slices.IndexFunc(r.Tables, func(table run.Table) bool {
			return slices.Contains(table.Columns, "row") && slices.Contains(table.Columns, "reason")
		})
		if err != nil || i < 0 {
			return err
		}
		rows, err := reader.First(ctx, id, r.Tables[i], 10*MaxTried)
		for _, row := range rows {
			f(typed(tried, row[slices.Index(r.Tables[i].Columns, "row")]), row[slices.Index(r.Tables[i].Columns, "reason")])
		}
		return err
	}
	for _, id := range t.kept.Refusals {
		err = errors.Join(err, each(id, func(record *load.Tried, reason string) { record.Refusal = reason }))
	}
	for _, c := range t.report.Checks {
		if c.Run == "" || c.Status == run.Passed {
			continue
		}
		placed := false
		err = errors.Join(err, each(c.Run, func(record *load.Tried, reason string) {
			record.Failures, placed = append(record.Failures, c.Name+": "+reason), true
		}))
		for i := 0; !placed && i < len(tried); i++ {
			tried[i].Failures = append(tried[i].Failures, c.Name+", on the records together: "+c.Message)
		}
	}
	return err
}

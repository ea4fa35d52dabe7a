package pipeline

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

var correctedColumns = []string{"file", "row", "key", "stage", "check", "field", "original", "corrected", "correction", "outcome"}

// tally is what corrections have done to a table's records.
type tally struct {
	// Folder holds the table of Corrected values, which has so many Values.
	Folder string `json:"folder"`
	Values int64  `json:"values"`
	// Rows counts the records that were changed, and ByCorrection those that each correction has.
	Rows         int64            `json:"rows"`
	ByCorrection map[string]int64 `json:"byCorrection"`
	Checks       map[int]mended   `json:"checks"`
}

// mended is a check's share of a tally. Why is one reason for which a value was left as it was, or "".
type mended struct {
	Corrected   int64  `json:"corrected"`
	Uncorrected int64  `json:"uncorrected"`
	Why         string `json:"why,omitempty"`
}

// countCorrected sets each value that a correction has matched beside what its check then made of the row.
func (t *table) countCorrected(ctx context.Context, step string, checks []planned) (err error) {
	if len(t.applied) == 0 {
		return nil
	}
	if t.tally, err = once(ctx, t, step, func() (tally, error) { return t.tallyUp(ctx, checks) }); err != nil {
		return err
	}
	t.report.Corrected, t.kept.Corrected, t.kept.CorrectedValues = t.tally.Rows, t.tally.Folder, t.tally.Values
	for i, m := range t.tally.Checks {
		c := &checks[i]
		if c.Corrected, c.Uncorrected = m.Corrected, m.Uncorrected; m.Why != "" {
			c.Message = strings.TrimPrefix(c.Message+"; "+m.Why, "; ")
		}
	}
	return nil
}

func (t *table) tallyUp(ctx context.Context, checks []planned) (tally, error) {
	made := tally{ByCorrection: map[string]int64{}, Checks: map[int]mended{}}
	query, err := t.matchedValues(ctx, checks)
	if err != nil || query == "" {
		return made, err
	}
	db, err := t.database(ctx)
	if err != nil {
		return made, err
	} else if made.Values, err = db.Count(ctx, "CREATE OR REPLACE TABLE matched AS "+query); err != nil {
		return made, err
	}
	changed, count := "outcome IN ("+duck.Texts(load.Changes)+")", func(text string) int64 {
		n, _ := strconv.ParseInt(text, 10, 64)
		return n
	}
	made.Rows, err = db.Count(ctx, "SELECT count(DISTINCT (file, row)) FROM matched WHERE "+changed)
	err = errors.Join(err, db.Each(ctx, "SELECT correction, count(DISTINCT (file, row)) FROM matched WHERE "+changed+" GROUP BY 1", func(row []string) error {
		made.ByCorrection[strings.Clone(row[0])] = count(row[1])
		return nil
	}), db.Each(ctx, fmt.Sprintf(`SELECT place, count(*) FILTER (good), count(*) FILTER (NOT good), min(why) FROM (
			SELECT place, bool_or(outcome = %s) AS good, min('the correction ' || correction || ' was not applied: ' || outcome) FILTER (NOT %s) AS why
			FROM matched GROUP BY place, file, row) GROUP BY 1`, duck.Text(load.Amended), changed), func(row []string) error {
		made.Checks[int(count(row[0]))] = mended{count(row[1]), count(row[2]), strings.Clone(row[3])}
		return nil
	}))
	path := filepath.Join(t.temp, "corrected.parquet")
	if err == nil {
		err = db.Exec(ctx, duck.CopyToParquet("SELECT * EXCLUDE (place) FROM matched ORDER BY place, file, row, field", path)+"; DROP TABLE matched")
	}
	if made.Folder = folderOf(t.record.ID) + "/" + rand.Text(); err != nil {
		return made, err
	}
	return made, t.Engine.Details.Put(ctx, details.Key(made.Folder, Corrected), path)
}

// matchedValues returns the query for a check's place and the correctedColumns, or "" if no correction has matched a value.
func (t *table) matchedValues(ctx context.Context, checks []planned) (string, error) {
	var queries []string
	for _, a := range t.applied {
		place := slices.IndexFunc(checks, a.belongsTo)
		matched, err := t.failedRows(ctx, a.run)
		if err != nil {
			return "", err
		} else if matched == "" || place < 0 {
			continue
		}
		c := checks[place]
		outcome, err := t.outcome(ctx, c)
		if err != nil {
			return "", err
		}
		queries = append(queries, fmt.Sprintf(`SELECT %d AS place, file, row, key, nullif(%s, '') AS stage, %s AS "check", field, original, corrected, correction,
			%s AS outcome FROM %s`, place, duck.Text(c.Stage), duck.Text(c.Label()), outcome, matched))
	}
	return strings.Join(queries, " UNION ALL "), nil
}

// outcome returns the SQL for what became of a matched value, given its file, its row, and the reason that the rewrite has given.
func (t *table) outcome(ctx context.Context, c planned) (_ string, err error) {
	sql := "CASE WHEN reason <> " + duck.Text(load.Amended) + " THEN reason"
	when := func(operator, rows, outcome string) {
		sql += fmt.Sprintf(" WHEN (file, row) %s (SELECT (file, row) FROM %s) THEN %s", operator, rows, duck.Text(outcome))
	}
	var rows string
	if t.Deduped != nil && cmp.Or(c.input, t.Deduped) == t.Deduped {
		if rows, err = t.rowsOf(ctx, t.Deduped); err != nil {
			return "", err
		}
		when("NOT IN", "("+rows+")", load.Dropped)
	}
	if failed := t.kept.Judged[c.Run].Run; failed != "" {
		if rows, err = t.failedRows(ctx, failed); rows != "" {
			when("IN", rows, load.StillFailing)
		}
	}
	if c.Status == "" || c.Status == run.Error || c.Status == run.Aborted {
		return sql + " ELSE " + duck.Text(load.NotJudged) + " END", err
	}
	return sql + " ELSE reason END", err
}

// Use is the last time that a correction has changed any rows.
type Use struct {
	Rows int64     `json:"rows"`
	Load string    `json:"load"`
	At   time.Time `json:"at"`
}

func usesKey(pipeline string) string {
	return load.Folder + "/corrections/" + store.Digest(store.FoldKey(pipeline)) + ".json"
}

// Uses returns, by their ids, those of a pipeline's corrections.
func (g Gate) Uses(ctx context.Context, pipeline string) (map[string]Use, error) {
	uses := map[string]Use{}
	if err := g.Engine.ReadKept(ctx, usesKey(pipeline), &uses); !errors.Is(err, store.ErrNotFound) {
		return uses, err
	}
	return uses, nil
}

// recordUses is for a load that holds its tables, so that no other load of the pipeline does the same meanwhile.
func (w *work) recordUses(ctx context.Context) error {
	fresh := map[string]Use{}
	for _, t := range w.tables {
		for id, rows := range t.tally.ByCorrection {
			fresh[id] = Use{rows, w.record.ID, w.record.Started}
		}
	}
	if len(fresh) == 0 || w.Options.DryRun {
		return nil
	}
	uses, err := w.Uses(ctx, w.Pipeline.Name)
	if maps.Copy(uses, fresh); err != nil {
		return err
	}
	return w.Engine.Keep(ctx, usesKey(w.Pipeline.Name), uses)
}

// correctedTable returns that of the values which corrections have matched.
func (k keptRows) correctedTable() run.Table {
	return run.Table{Name: Corrected, Columns: correctedColumns, Rows: k.CorrectedValues}
}

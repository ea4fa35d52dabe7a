package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/keys"
	"github.com/assaydata/assay/shared/source"
)

// part is what Map reports of one batch. It is written last, so it stands for the batch's other blobs too.
type part struct {
	scanResult
	Plan string `json:"plan"`
	// Tallies has an entry for each probe of the relation.
	Tallies []check.Tally `json:"tallies"`
	// Stored holds the size of each blob of rows.
	Stored map[string]int64 `json:"stored,omitempty"`
	// Partials holds, by rule, the batch's share of each aggregate that can be merged, and PartialErrs why there is none.
	Partials    map[int][]string `json:"partials,omitempty"`
	PartialErrs map[int]string   `json:"partialErrors,omitempty"`
	// Staged is the batch's part of the table that a rewrite makes.
	Staged source.Part `json:"staged,omitzero"`
	// Err says why the batch could not be read, unless one of the reports does.
	Err string `json:"error,omitempty"`
}

// Map reads one batch for all the rules. It writes the failed rows, the keys, and then its counts.
// A broken source is a result, so an error means that the step is worth trying again.
func (x *Execution) Map(ctx context.Context, attempt, number int) (err error) {
	if err := x.load(ctx, attempt); err != nil {
		return err
	}
	table, batch := x.manifest.batch(number)
	r := x.program.Relations[table]
	spool := keys.NewSpool(len(streamsOf(r)), x.manifest.Partitions)
	defer spool.Release()
	x.pin(spool, r, number-x.manifest.firstBatch(table))
	query := &scanQuery{columns: keptColumns(r)}
	if query.path, err = x.tempPath(); err != nil {
		return err
	}
	defer os.Remove(query.path)
	result := part{Plan: x.manifest.Digest}
	result.Tallies = consumeAll(query, r, source.Position(batch.First, 0), spool)
	if c := x.rewriter(r); c != nil {
		err = x.scanRewriting(ctx, c, number, batch, query, &result)
	} else {
		result.scanResult, err = x.scan(ctx, r, batch, query)
	}
	if err == nil {
		err = x.keepRows(ctx, r, number, query.path, &result)
	} else if !transient(ctx, err) {
		if !errors.Is(err, source.ErrFault) {
			result.Err = err.Error()
		}
		err = nil
	}
	if err != nil {
		return err
	}
	if len(streamsOf(r)) > 0 {
		if err := x.write(ctx, x.key(attempt, "keys", number), spool.Write); err != nil {
			return err
		}
	}
	return x.WriteJSON(ctx, x.key(attempt, "part", number), result)
}

// keepRows works out the partial aggregates from the rows that a scan has written, and stores those that Summarize needs.
func (x *Execution) keepRows(ctx context.Context, r *check.Relation, number int, path string, result *part) error {
	result.Partials, result.PartialErrs = map[int][]string{}, map[int]string{}
	for i, c := range x.program.Checks {
		if c.Whole == nil || !c.Whole.Mergeable() || c.Probes[0].Relation != r {
			continue
		} else if rows, err := x.db.Rows(ctx, c.Whole.SQL(func(*check.Relation) string { return duck.ReadParquet(path) })); err != nil {
			result.PartialErrs[i] = err.Error()
		} else {
			result.Partials[i] = rows[0]
		}
	}
	if result.Stored = map[string]int64{}; slices.ContainsFunc(result.Tallies, func(t check.Tally) bool { return t.Failed() > 0 }) {
		failed := path
		if r.KeepAll {
			failed += "-failed"
			if err := x.db.Exec(ctx, duck.CopyToParquet("FROM "+duck.ReadParquet(path)+" WHERE "+anyFailed(r), failed)); err != nil {
				return err
			}
		}
		if err := x.storeRows(ctx, failedRows, number, failed, result); err != nil {
			return err
		}
	}
	if r.StoreAll {
		return x.storeRows(ctx, allRows, number, path, result)
	}
	return context.Cause(ctx)
}

// The names of a batch's blobs of rows.
const failedRows, allRows = "rows", "all"

func (x *Execution) storeRows(ctx context.Context, name string, number int, path string, result *part) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	result.Stored[name] = info.Size()
	return x.Work.Put(ctx, x.key(x.manifest.Attempt, name, number), path)
}

func verdictColumns(r *check.Relation) (columns []string) {
	for _, p := range r.Probes {
		columns = append(columns, p.Column())
	}
	return columns
}

func anyFailed(r *check.Relation) string {
	return fmt.Sprintf("greatest(%s) >= %d", strings.Join(verdictColumns(r), ", "), check.FirstReason)
}

// consumeAll has a query tally every probe, spool every stream, and keep the rows that are needed later.
func consumeAll(q *scanQuery, r *check.Relation, base int64, spool *keys.Spool) []check.Tally {
	tallies := make([]check.Tally, len(r.Probes))
	var consumers []func(args []duck.Vector, keep []bool)
	for i, p := range r.Probes {
		tallies[i] = p.NewTally()
		verdicts, gauge := q.argument(p.Column()), 0
		if p.Gauge != "" {
			gauge = q.argument(p.Gauge)
		}
		consumers = append(consumers, func(args []duck.Vector, keep []bool) {
			if gauge > 0 {
				measure(&tallies[i], duck.Values[int16](args[verdicts]), duck.Values[int64](args[gauge]))
			}
			count(tallies[i].Counts, duck.Values[int16](args[verdicts]), keep)
		})
	}
	for i, stream := range streamsOf(r) {
		consumers = append(consumers, newSpooler(q, stream, i, base, spool).consume)
	}
	q.consume = func(args []duck.Vector, keep []bool) {
		for _, consume := range consumers {
			consume(args, keep)
		}
		for i := 0; r.KeepAll && i < len(keep); i++ {
			keep[i] = true
		}
	}
	return tallies
}

func count(counts []int64, verdicts []int16, keep []bool) {
	counts[check.Passed] += int64(len(verdicts))
	for i := 0; i < len(verdicts); i++ {
		for i+4 < len(verdicts) && [4]int16(verdicts[i:]) == [4]int16{} { // Most rows pass.
			i += 4
		}
		if verdict := verdicts[i]; verdict != check.Passed {
			counts[check.Passed]--
			counts[verdict]++
			keep[i] = keep[i] || verdict >= check.FirstReason
		}
	}
}

// measure must see a stretch of rows before count does.
func measure(tally *check.Tally, verdicts []int16, gauge []int64) {
	first := tally.Counts[check.Passed] == 0
	for i, verdict := range verdicts {
		if verdict == check.Passed && (first || gauge[i] > tally.Largest) {
			tally.Largest, first = gauge[i], false
		}
	}
}

// shownOf lists the distinct fields that the failed rows of a relation are shown with.
func shownOf(r *check.Relation) (shown []check.Shown) {
	for _, p := range r.Probes {
		for _, field := range p.Shown {
			if len(p.Reasons) > 0 && !slices.Contains(shown, field) {
				shown = append(shown, field)
			}
		}
	}
	return shown
}

func shownColumn(n int) string { return fmt.Sprintf("s%d", n) }

// keptColumns returns the columns of the rows that a batch keeps.
func keptColumns(r *check.Relation) string {
	list := append([]string{"pos"}, verdictColumns(r)...)
	for i, field := range shownOf(r) {
		text := "nullif(" + field.SQL + "::VARCHAR, '')"
		if r.KeepAll {
			text = "CASE WHEN " + anyFailed(r) + " THEN " + text + " END"
		}
		list = append(list, text+" AS "+shownColumn(i))
	}
	for i, sql := range r.Exports {
		list = append(list, sql+" AS "+check.ExportColumn(i))
	}
	return strings.Join(list, ", ")
}

package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/value"
)

// Rewritten is what a job's Rewrite has made.
type Rewritten struct {
	Table *source.Table `json:"table"`
	// Types holds the type in SQL of each field as it was written, which a scan may widen.
	Types []string `json:"types"`
	// Operands and Drift are those of the check.Output.
	Operands []string `json:"operands,omitempty"`
	Drift    []string `json:"drift,omitempty"`
}

func rewrittenKey(folder string) string { return folder + "/table.json" }

// Rewritten returns what the rewrite into a folder has made. It is there before the verdict of the rewrite's run is.
func (e *Engine) Rewritten(ctx context.Context, folder string) (made Rewritten, _ error) {
	err := e.ReadKept(ctx, rewrittenKey(folder), &made)
	return made, err
}

// Keep stores a value among the details, where it outlasts its execution.
func (e *Engine) Keep(ctx context.Context, key string, value any) error {
	return e.writeTo(ctx, e.Details, key, func(to io.Writer) error { return json.NewEncoder(to).Encode(value) })
}

// ReadKept reads what Keep has stored.
func (e *Engine) ReadKept(ctx context.Context, key string, value any) error {
	blob, err := e.Details.Open(ctx, key)
	if err != nil {
		return err
	}
	return decodeBlob(blob, value)
}

// rewriter returns the check that makes a new table of a relation, or nil.
func (x *Execution) rewriter(r *check.Relation) *check.Check {
	i := slices.IndexFunc(x.program.Checks, func(c *check.Check) bool { return c.Err == nil && c.Output != nil && c.Probes[0].Relation == r })
	if i < 0 {
		return nil
	}
	return x.program.Checks[i]
}

// outputs returns the fields that a rewrite makes, their types in SQL, and the columns of a staged part.
func (x *Execution) outputs(ctx context.Context, c *check.Check) (fields []source.Field, types []string, columns string, err error) {
	calls, r, list := x.db.Calls(), c.Probes[0].Relation, []string{"pos"}
	defer calls.Close()
	for _, column := range c.Output.Columns {
		list = append(list, column.SQL)
	}
	_, types, err = x.db.Describe(ctx, "SELECT "+strings.Join(list, ", ")+" FROM ("+judged(r, &check.Binding{Calls: calls}, source.NoRows(r.Fields))+")")
	if err != nil {
		return nil, nil, "", err
	}
	fields, types = make([]source.Field, len(c.Output.Columns)), types[1:]
	for i, column := range c.Output.Columns {
		if fields[i] = source.StoredField(column.Name, types[i]); column.Kept != nil {
			fields[i] = *column.Kept
		} else if fields[i].Stored == entity.String && !column.Text {
			fields[i].Stored = column.Spells
		}
		if !column.Text {
			types[i] = fields[i].SQL
		}
		list[i+1] = fmt.Sprintf("(%s)::%s AS %s", column.SQL, types[i], source.Column(i))
	}
	return fields, types, strings.Join(list, ", "), nil
}

// rewriting returns a query like one that consumes a batch, but that writes the rows of the new table.
func (x *Execution) rewriting(ctx context.Context, c *check.Check, consuming scanQuery) (q *scanQuery, rows *int64, err error) {
	q, rows = &consuming, new(int64)
	if _, _, q.columns, err = x.outputs(ctx, c); err != nil {
		return nil, nil, err
	}
	consume, verdicts, only := q.consume, q.argument(c.Probes[0].Column()), x.job.Rewrite.Only.Unpack()
	q.consume = func(args []duck.Vector, keep []bool) {
		consume(args, keep)
		for i, verdict := range duck.Values[int16](args[verdicts]) {
			if keep[i] = !c.Output.Drops || verdict < check.FirstReason; only != nil {
				_, keep[i] = slices.BinarySearch(only, duck.Values[int64](args[0])[i])
			}
			if keep[i] {
				*rows++
			}
		}
	}
	q.path, err = x.tempPath()
	return q, rows, err
}

// scanRewriting reads a batch once for a rewrite and for the rules. A query writes only one file, so the failed rows go by way of Go.
func (x *Execution) scanRewriting(ctx context.Context, c *check.Check, number int, batch source.Batch, query *scanQuery, result *part) error {
	r := c.Probes[0].Relation
	failed, err := x.divert(query, r)
	if err != nil {
		return err
	}
	defer failed.close()
	writing, rows, err := x.rewriting(ctx, c, *query)
	if err != nil {
		return err
	}
	defer os.Remove(writing.path)
	if result.scanResult, err = x.scan(ctx, r, batch, writing); err != nil {
		return err
	}
	info, err := os.Stat(writing.path)
	if err != nil {
		return err
	}
	result.Staged = source.Part{Key: fmt.Sprintf("%s/%d-%d.parquet", x.job.Rewrite.Folder, x.manifest.Attempt, number), Rows: *rows, Size: info.Size()}
	if err := x.Details.Put(ctx, result.Staged.Key, writing.path); err != nil {
		return err
	}
	return failed.write(ctx, x.db, query.path)
}

// recordRewritten stores the table that the batches' parts make up.
func (d *detailer) recordRewritten() error {
	s, ctx, c, r := d.summary, d.ctx, d.check, d.check.Probes[0].Relation
	fields, types, _, err := s.outputs(ctx, c)
	if err != nil {
		return err
	}
	var fresh []string
	for _, column := range c.Output.Columns {
		if column.Kept == nil {
			fresh = append(fresh, column.Name)
		}
	}
	parts := make([]source.Part, len(s.scans[r].parts))
	for i, p := range s.scans[r].parts {
		if parts[i] = p.Staged; p.Staged.Key == "" {
			return errors.New("a batch was read but not staged")
		}
	}
	if r.Table.Fields == nil {
		fields, types = nil, nil
	}
	made := Rewritten{r.Table.Restaged(fields, fresh, parts, s.scans[r].reports), types, c.Output.Operands, c.Output.Drift}
	if how := s.job.Rewrite; how.Only != nil {
		d.rememberOriginal(made.Table, r.Table.FieldNames())
	} else if how.Shape != nil || len(how.Correct) > 0 {
		d.rememberOriginal(made.Table, how.CorrectedFields())
	}
	if len(s.job.Rewrite.Transform) > 0 {
		made.Table.Compute(fresh)
	} else if c.Output.Drops && s.scans[r].tallies[c.Probes[0].Place].Failed() > 0 {
		if err := d.rememberDropped(made.Table, fresh); err != nil {
			return err
		}
	}
	return s.Keep(ctx, rewrittenKey(s.job.Rewrite.Folder), made)
}

// rememberDropped keeps what the refused rows say of spellings. One of them may be all that shows which number of a date is its day.
func (d *detailer) rememberDropped(table *source.Table, respelled []string) error {
	p, seen := d.check.Probes[0], map[string]map[int]*value.Evidence{}
	query := d.failedRows(p)
	err := d.db.Each(d.ctx, query, func(row []string) error {
		position, err := strconv.ParseInt(row[0], 10, 64)
		segment, _ := source.SplitPosition(position)
		for i, shown := range p.Shown {
			text, file := row[i+1], table.Segments[segment].File
			if value.Missing(text, p.Relation.Entity.Missing) || slices.Contains(respelled, shown.Name) {
				continue
			} else if seen[shown.Name] == nil {
				seen[shown.Name] = map[int]*value.Evidence{}
			}
			seen[shown.Name][file] = cmp.Or(seen[shown.Name][file], &value.Evidence{})
			value.Reader{Style: value.Style{Mark: value.Point, Order: value.DayFirst}, Evidence: seen[shown.Name][file]}.Number(text, position)
		}
		return err
	})
	if table.Dropped == nil {
		table.Dropped = map[string]map[int]value.Evidence{}
	}
	for name, files := range seen {
		dropped := map[int]value.Evidence{}
		maps.Copy(dropped, table.Dropped[name])
		for file, evidence := range files {
			if evidence.Add(dropped[file]); evidence.Deciding() != (value.Evidence{}) {
				dropped[file] = evidence.Deciding()
			}
		}
		table.Dropped[name] = dropped
	}
	return cmp.Or(d.err, err)
}

// rememberOriginal keeps how some fields were spelled in all the rows that were read, for a table with other values or fewer rows.
func (d *detailer) rememberOriginal(table *source.Table, names []string) {
	r, seen := d.check.Probes[0].Relation, check.Evidence{}
	for _, p := range d.scans[r].parts {
		seen.Add(p.Evidence)
	}
	for name, files := range r.Table.Dropped {
		for file, dropped := range files {
			if seen[name] != nil {
				seen.Add(check.Evidence{name: {file: &dropped}})
			}
		}
	}
	table.Original = map[string]map[int]*value.Evidence{}
	for _, name := range names {
		if field, _ := r.Table.Lookup(name); seen[field.Name] != nil {
			table.Original[field.Name] = seen[field.Name]
		}
	}
	maps.Copy(table.Original, r.Table.Original)
}

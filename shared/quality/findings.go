package quality

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// MaxFindings is the most records with findings that are joined into one table, within the time of one request.
const MaxFindings = 10_000_000

// Findings makes the stored records that have findings into a table of details, and returns what a details.Reader takes for its run's id.
// It refuses while any file is not calculated, since a part of the list would pass for all of it.
func (m Meter) Findings(ctx context.Context, t Table) (folder string, _ run.Table, _ error) {
	table := run.Table{Name: "findings", Columns: []string{"file", "row", "qualityState", "findings"}}
	if err := t.Measurable(); err != nil {
		return "", table, err
	}
	s, err := m.survey(ctx, t)
	if err != nil {
		return "", table, err
	}
	var runs []string
	for _, p := range s.current {
		if p.States.Valid < p.Records {
			runs = append(runs, p.Run)
		}
	}
	measured, _, _ := s.measure(t)
	switch count := measured.Calculated - measured.States.Valid; {
	case !measured.Complete:
		return "", table, refuse("not all of %s is calculated under its present contracts, so its findings are not all known: recalculate it first", t.Name)
	case count > MaxFindings:
		return "", table, refuse("%d records of %s have findings, and at most %d are listed together: the details of these runs have them: %.2000s",
			count, t.Name, MaxFindings, strings.Join(runs, ", "))
	case count == 0:
		return "quality", table, nil
	}
	watch, err := m.Watch(ctx, t.Name)
	if err != nil {
		return "", table, err
	}
	folder = findingsOf(watch.Task) + "/" + store.Digest(runs)
	if err := m.Engine.ReadKept(ctx, folder+"/table.json", &table); !errors.Is(err, store.ErrNotFound) {
		return folder, table, err
	}
	err = m.withDatabase(ctx, func(db *duck.DB, temp string) error { return m.gather(ctx, db, temp, runs, folder, &table) })
	if want := measured.Calculated - measured.States.Valid; err == nil && table.Rows != want {
		err = fmt.Errorf("%d records have findings, but %d were kept", want, table.Rows)
	}
	if err != nil {
		return "", table, err
	}
	return folder, table, m.Engine.Keep(ctx, folder+"/table.json", table)
}

// findingsOf returns the folder of the tables that are gathered while a recalculation is the newest. The next one removes it.
func findingsOf(task string) string { return "quality/" + task }

// gather stores the details of some runs as one table.
func (m Meter) gather(ctx context.Context, db *duck.DB, temp string, runs []string, folder string, table *run.Table) error {
	paths := make([]string, len(runs))
	var group errgroup.Group
	group.SetLimit(max(m.Engine.Limits.Fetches, 1))
	for i, id := range runs {
		group.Go(func() (err error) {
			paths[i], err = m.Engine.Details.Fetch(ctx, details.Key(id, run.Result), temp)
			return err
		})
	}
	if err := errors.Join(group.Wait(), db.SetThreads(ctx, m.Engine.Limits.Threads)); err != nil {
		return err
	}
	// A file of JSON need not have every field.
	rows := "FROM read_parquet(" + duck.Paths(paths...) + ", hive_partitioning = false, union_by_name = true)"
	columns, _, err := db.Describe(ctx, rows)
	if err != nil {
		return err
	}
	list := []string{"file", "row", `reason AS "qualityState"`, "findings"}
	for _, name := range columns {
		if !slices.Contains([]string{"file", "row", "reason", "findings"}, name) {
			as := name
			for entity.IndexName(table.Columns, as) >= 0 {
				as = "record." + as
			}
			table.Columns, list = append(table.Columns, as), append(list, duck.Name(name)+" AS "+duck.Name(as))
		}
	}
	path := filepath.Join(temp, "findings.parquet")
	if table.Rows, err = db.Count(ctx, duck.CopyToParquet("SELECT "+strings.Join(list, ", ")+" "+rows, path)); err != nil {
		return err
	}
	return m.Engine.Details.Put(ctx, details.Key(folder, table.Name), path)
}

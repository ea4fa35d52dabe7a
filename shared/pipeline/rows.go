package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
)

// The tables of rows that a load keeps. Staged is as its last step left them, and goes once the load has been committed.
// Refused is its quarantine: each record that a clean step refused, with the reason.
// Corrected has each failed value that a correction has matched, beside what became of it.
const (
	Staged    = "staged"
	Refused   = "refused"
	Corrected = "corrected"
)

// TableIndex returns the place among a load's tables of that of an entity, or of the main one for "".
func TableIndex(l load.Load, name string) (int, error) {
	names := make([]string, len(l.Tables))
	for i, table := range l.Tables {
		names[i] = table.Entity
	}
	if i := entity.IndexName(names, name); i >= 0 || name == "" {
		return max(i, 0), nil
	}
	return 0, refuse("entity", "%s has no table %.80q: it has %s", l.ID, name, strings.Join(names, ", "))
}

// Rows makes a load's Staged, Refused or Corrected rows into a table of details, and returns what a details.Reader takes for its run's id.
func (g Gate) Rows(ctx context.Context, id, entityName, which string) (folder string, _ run.Table, _ error) {
	r, err := g.read(ctx, id)
	if err != nil {
		return "", run.Table{}, err
	}
	index, err := TableIndex(r.Load, entityName)
	kept := r.Kept[index]
	switch {
	case err != nil:
		return "", run.Table{}, err
	case r.Status == run.Running:
		return "", run.Table{}, refuse("", "%s is still running", id)
	case which == Corrected:
		return cmp.Or(kept.Corrected, folderOf(id)), kept.correctedTable(), nil
	case which == Refused:
		folder = fmt.Sprintf("%s/%d-%d", folderOf(id), index, kept.Attempt)
	case r.Committed:
		return "", run.Table{}, refuse("", "%s has been committed, so its staging has been cleared: its export has what it wrote", id)
	case kept.Staged == "":
		return "", run.Table{}, refuse("", "%s has staged nothing for %s", id, r.Tables[index].Entity)
	default:
		folder = kept.Staged
	}
	table := run.Table{Name: which}
	if err := g.Engine.ReadKept(ctx, folder+"/"+which+".json", &table); !errors.Is(err, store.ErrNotFound) {
		return folder, table, err
	}
	w := &work{Gate: g}
	if w.temp, err = os.MkdirTemp(g.Engine.Temp, "load-"); err != nil {
		return "", table, err
	}
	defer w.cleanUp()
	if table, err = w.gather(ctx, kept, which, details.Key(folder, which)); err != nil {
		return "", table, err
	}
	return folder, table, g.Engine.Keep(ctx, folder+"/"+which+".json", table)
}

// gather stores the rows as one blob.
func (w *work) gather(ctx context.Context, kept keptRows, which, key string) (run.Table, error) {
	table, query := run.Table{Name: which, Columns: []string{"file", "row", "reason"}}, ""
	db, err := w.database(ctx)
	if err == nil && which == Staged {
		query, err = w.stagedRows(ctx, kept.Staged)
	}
	var parts []string
	for i := 0; which == Refused && i < len(kept.Refusals) && err == nil; i++ {
		var path string
		path, err = w.Engine.Details.Fetch(ctx, details.Key(kept.Refusals[i], run.Result), w.temp)
		parts = append(parts, "FROM "+duck.ReadParquet(path))
		query = strings.Join(parts, " UNION ALL BY NAME ")
	}
	if err != nil || query == "" {
		return table, err
	}
	path := filepath.Join(w.temp, "rows.parquet")
	if table.Columns, _, err = db.Describe(ctx, query); err != nil {
		return table, err
	} else if table.Rows, err = db.Count(ctx, duck.CopyToParquet(query, path)); err != nil {
		return table, err
	}
	return table, w.Engine.Details.Put(ctx, key, path)
}

// stagedRows returns the query for a rewrite's rows, as rowsOf does, or "" if it has none.
func (w *work) stagedRows(ctx context.Context, folder string) (string, error) {
	made, err := w.Engine.Rewritten(ctx, folder)
	if err != nil || len(made.Table.Batches) == 0 {
		return "", err
	}
	return w.rowsOf(ctx, made.Table)
}

// parts returns a table expression for the parts of a staged table.
func (w *work) parts(ctx context.Context, t *source.Table) (_ string, err error) {
	paths := make([]string, len(t.Batches))
	for i := 0; i < len(paths) && err == nil; i++ {
		paths[i], err = w.Engine.Details.Fetch(ctx, t.Batches[i].Part.Key, w.temp)
	}
	return duck.ReadParquet(paths...), err
}

// integers returns a list in SQL. As text, a long one is quick to parse.
func integers(list []int64) string {
	return "('" + strings.ReplaceAll(fmt.Sprint(list), " ", ",") + "'::BIGINT[])"
}

// rowsOf returns the query for a staged table's rows, after the file and the row that each came from.
func (w *work) rowsOf(ctx context.Context, t *source.Table) (string, error) {
	parts, err := w.parts(ctx, t)
	files := make([]string, len(t.Segments))
	for i, segment := range t.Segments {
		files[i] = t.Files[segment.File].Name
	}
	names := []string{"file", "row"}
	list := []string{duck.TextList(files) + "[(pos >> 32) + 1] AS file", integers(t.Numbering) + "[(pos >> 32) + 1] + (pos & 4294967295) AS row"}
	for i, name := range t.FieldNames() {
		for slices.ContainsFunc(names, func(taken string) bool { return entity.SameName(taken, name) }) {
			name = t.Entity + "." + name
		}
		names, list = append(names, name), append(list, source.Column(i)+" AS "+duck.Name(name))
	}
	return "SELECT " + strings.Join(list, ", ") + " FROM " + parts, err
}

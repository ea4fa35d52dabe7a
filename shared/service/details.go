package service

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// Table is one table of a run's details, or of a load's rows.
type Table struct {
	// Run is zero for a load's.
	Run run.Run
	run.Table
	// folder is where among the details it is, and stem starts the names of its exports.
	folder, stem string
	base         *base
}

// Table returns a table of the run that Get would return.
func (h History) Table(ctx context.Context, name, table string) (Table, error) {
	found, err := h.runner.find(ctx, name)
	if err != nil {
		return Table{}, err
	}
	t, err := details.Find(found, table)
	if err != nil {
		return Table{}, refuse(NotFound, "%v", err)
	}
	return Table{found, t, found.ID, found.ID, h.runner.base}, nil
}

func detailsFault(err error) error {
	if bad, ok := errors.AsType[*details.QueryError](err); ok {
		return refuseField(Invalid, bad.Field, "%s", bad.Message)
	} else if errors.Is(err, store.ErrNotFound) {
		return refuse(NotFound, "%v", err)
	}
	return err
}

// Page returns some of the rows.
func (t Table) Page(ctx context.Context, query details.Query) (details.Page, error) {
	reader, err := t.base.details(ctx)
	if err != nil {
		return details.Page{}, err
	}
	page, err := reader.Page(ctx, t.folder, t.Table, query)
	return page, detailsFault(err)
}

// FileName returns the name for an export of the table.
func (t Table) FileName(extension string) string { return t.stem + "-" + t.Name + "." + extension }

// Export streams all the rows.
func (t Table) Export(ctx context.Context, format details.Format, to io.Writer) error {
	reader, err := t.base.details(ctx)
	if err != nil {
		return err
	}
	return detailsFault(reader.Export(ctx, t.folder, t.Table, format, to))
}

// MaxConverted is the most cells that a home with Downloads turns into another format than Parquet, within the time of one request.
var MaxConverted = map[string]int64{"csv": 20_000_000, "jsonl": 20_000_000, "xlsx": 2_000_000}

// Download returns an address at which all the rows can be fetched, or "" in a home that streams them.
func (t Table) Download(ctx context.Context, format details.Format) (_ string, err error) {
	downloads := t.base.Downloads
	if downloads == nil {
		return "", nil
	}
	limit, converted := MaxConverted[format.Name]
	if !converted && t.Rows > 0 {
		return downloads.Details(ctx, details.Key(t.folder, t.Name), t.FileName(format.Name))
	} else if t.Rows*int64(len(t.Columns)) > limit {
		return "", refuseField(Invalid, "format", "this home writes up to %d cells as %s: ask for parquet, which has no limit", limit, format.Name)
	}
	return t.base.Offer(ctx, t.FileName(format.Name), func(to io.Writer) error { return t.Export(ctx, format, to) })
}

// Offer returns an address at which the file that write makes can be fetched, or "" in a home that streams files.
func (b *base) Offer(ctx context.Context, fileName string, write func(io.Writer) error) (string, error) {
	if b.Downloads == nil {
		return "", nil
	}
	file, err := os.CreateTemp(b.Engine.Temp, "export-")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Close()); err != nil {
		return "", err
	}
	return b.Downloads.File(ctx, file.Name(), fileName)
}

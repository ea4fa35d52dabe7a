package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/local/folder"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// workshop is a local copy of some of a run's details, from which any format is written just as a server writes it.
type workshop struct {
	runID, dir string
	blobs      store.Blobs
	reader     *details.Reader
}

// convert has fill put a table in a workshop, and writes that in a format.
func convert(ctx context.Context, runID, formatName string, to io.Writer, fill func(workshop) (run.Table, error)) error {
	format, err := details.ParseFormat(formatName)
	if err != nil {
		return err
	}
	w := workshop{runID: runID}
	if w.dir, err = os.MkdirTemp("", "assay-details-"); err != nil {
		return err
	}
	defer os.RemoveAll(w.dir)
	w.blobs = folder.Scratch(w.dir)
	if w.reader, err = details.Open(ctx, w.blobs, w.dir); err != nil {
		return err
	}
	defer w.reader.Close()
	table, err := fill(w)
	if err != nil {
		return err
	}
	return w.reader.Export(ctx, runID, table, format, to)
}

// fetch copies a whole table as Parquet, which every home hands over at any size.
func (w workshop) fetch(ctx context.Context, c *client.Client, table run.Table) error {
	path := filepath.Join(w.dir, "download")
	if err := writeOutput(path, func(to io.Writer) error { return copyTo(to)(c.Export(ctx, w.runID, table.Name, "parquet")) }); err != nil {
		return err
	}
	return w.blobs.Put(ctx, details.Key(w.runID, table.Name), path)
}

// pick makes a table of the rows that a query picks, holding one page in memory at a time.
func (w workshop) pick(ctx context.Context, name string, pages func(func(api.Details) error) error) (run.Table, error) {
	var columns []entity.Field
	var parts []string
	err := pages(func(page api.Details) error {
		columns = each(page.Columns, fieldOf)
		path := filepath.Join(w.dir, "page")
		if err := details.EncodePart(columns, each(page.Items, asJSON), path); err != nil {
			return err
		}
		parts = append(parts, fmt.Sprint("pages/", len(parts)))
		return w.blobs.Put(ctx, parts[len(parts)-1], path)
	})
	if err != nil {
		return run.Table{}, err
	}
	return w.reader.Assemble(ctx, w.runID, name, columns, parts)
}

// fieldOf keeps decimals and timestamps as text. Read back, one would lose its scale, and the other might gain a zone.
func fieldOf(c details.Column) entity.Field {
	if c.Type == entity.Decimal || c.Type == entity.Timestamp {
		c.Type = entity.String
	}
	return entity.Field{Name: c.Name, Type: c.Type}
}

func asJSON(row map[string]*string) map[string]json.RawMessage {
	cells := make(map[string]json.RawMessage, len(row))
	for column, text := range row {
		cells[column], _ = json.Marshal(text) // Text always can be.
	}
	return cells
}

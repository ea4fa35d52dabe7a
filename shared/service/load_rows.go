package service

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/store"
)

// Rows returns the staged, refused or corrected rows of the load that Get would return. An entity of "" is its main one.
func (s Loads) Rows(ctx context.Context, name, entityName, which string) (Table, error) {
	found, err := s.Get(ctx, name)
	if err != nil {
		return Table{}, err
	}
	index, err := pipeline.TableIndex(found, entityName)
	if err != nil {
		return Table{}, loadFault(err)
	}
	folder, table, err := s.gate.Rows(ctx, found.ID, entityName, which)
	return Table{Table: table, folder: folder, stem: found.ID + "-" + found.Tables[index].Entity, base: s.base}, detailsFault(loadFault(err))
}

// Export is the CSV file of what a load has written to one table.
type Export struct {
	FileName string
	key      string
	base     *base
}

// Export returns that of the load that Get would return. An entity of "" is its main one.
func (s Loads) Export(ctx context.Context, name, entityName string) (Export, error) {
	found, err := s.Get(ctx, name)
	if err != nil {
		return Export{}, err
	}
	index, err := pipeline.TableIndex(found, entityName)
	if err != nil {
		return Export{}, loadFault(err)
	}
	table := found.Tables[index]
	if !slices.Contains(table.Destinations, "csv") {
		return Export{}, refuse(NotFound, "%s has written nothing to %s, so it has no export", found.ID, table.Entity)
	}
	return Export{found.ID + "-" + table.Entity + ".csv", pipeline.ExportKey(found.ID, index), s.base}, nil
}

// Download returns an address at which the file can be fetched, or "" in a home that streams it.
func (e Export) Download(ctx context.Context) (string, error) {
	if e.base.Downloads == nil {
		return "", nil
	}
	return e.base.Downloads.Details(ctx, e.key, e.FileName)
}

// Stream writes the file.
func (e Export) Stream(ctx context.Context, to io.Writer) error {
	blob, err := e.base.Engine.Details.Open(ctx, e.key)
	if errors.Is(err, store.ErrNotFound) {
		return refuse(NotFound, "%s is no longer kept", e.FileName)
	} else if err != nil {
		return err
	}
	defer blob.Close()
	// Each read of a blob may be a request. The wrapper keeps a writer from choosing a smaller buffer of its own.
	_, err = io.CopyBuffer(struct{ io.Writer }{to}, io.NewSectionReader(blob, 0, blob.Size()), make([]byte, min(blob.Size()+1, 4<<20)))
	return err
}

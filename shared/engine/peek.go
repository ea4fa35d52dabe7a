package engine

import (
	"context"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
)

// Peek returns the fields of an entity's source, or of the last of its files. The wanted names tell a header from a title.
func (e *Engine) Peek(ctx context.Context, dir string, of entity.Entity, wanted []string) ([]source.Field, error) {
	job := Job{ID: "peek-" + run.NewID(e.Clock()), Dir: dir, Entity: of.Name, Entities: []entity.Entity{of}, Now: e.Clock()}
	x, err := e.Open(ctx, job)
	if err != nil {
		return nil, err
	}
	defer x.Close()
	defer func() { _ = e.Work.Delete(context.WithoutCancel(ctx), job.ID) }()
	table, err := x.reader.List(ctx, of)
	switch {
	case err != nil:
		return nil, err
	case table.Schema != nil:
		return table.Schema, nil
	case len(table.Files) > 1:
		table = source.Listed(of.Name, table.Files[len(table.Files)-1:])
	}
	err = x.reader.Open(ctx, of, table, wanted)
	return table.Fields, err
}

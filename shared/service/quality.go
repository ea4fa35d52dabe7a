package service

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/store"
)

// Quality measures stored records against their field contracts.
type Quality struct{ *base }

// Meter returns the home's.
func (s Quality) Meter() quality.Meter {
	return quality.Meter{
		Engine: s.Engine, Name: func(runID string) string { return s.Executor.Name(runID) },
		Launch: func(ctx context.Context, job engine.Job) error { return s.Loader.Launch(ctx, job) },
		Alive:  func(ctx context.Context, owner string) (bool, error) { return s.Loader.Alive(ctx, owner) },
	}
}

func (s Quality) find(ctx context.Context, name string) (*store.Defined, store.Entry[entity.Entity], error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return nil, store.Entry[entity.Entity]{}, err
	}
	entry, err := Settings[entity.Entity]{s.base, entities}.find(d, name)
	return d, entry, err
}

func (s Quality) table(ctx context.Context, name string) (quality.Table, error) {
	d, entry, err := s.find(ctx, name)
	if err != nil {
		return quality.Table{}, err
	}
	return s.tableOf(d, entry.Value), nil
}

func (s Quality) tableOf(d *store.Defined, e entity.Entity) quality.Table {
	return quality.Table{Entity: e, Dir: s.Dir, Names: check.Names(e, d.Rules.Values())}
}

func qualityFault(err error) error {
	if refusal, refused := errors.AsType[*quality.Refusal](err); refused {
		return refuse(Conflict, "%s", refusal.Message)
	}
	return err
}

// Check returns the state and the findings of typed records. It stores nothing, and applies no policy.
func (s Quality) Check(ctx context.Context, name string, records []map[string]json.RawMessage) ([]quality.Checked, error) {
	_, entry, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	db, err := s.sqlParser(ctx)
	if err != nil {
		return nil, err
	}
	checked, err := s.Meter().Check(ctx, db, entry.Value, records)
	if refusal, refused := errors.AsType[*quality.Refusal](err); refused {
		return nil, refuseField(Invalid, "records", "%s", refusal.Message)
	}
	return checked, err
}

// QualitySummary is what is known of a table's quality without a look at its files.
type QualitySummary struct {
	Entity        string           `json:"entity"`
	DefinitionID  string           `json:"definitionId"`
	Contracts     int              `json:"contracts" doc:"The fields whose contracts can be broken."`
	Picture       *quality.Picture `json:"picture,omitempty" doc:"The newest."`
	Recalculation *quality.Task    `json:"recalculation,omitempty" doc:"The newest."`
}

// TableQuality is a table's quality as it stands.
type TableQuality struct {
	QualitySummary
	Definition entity.Definition    `json:"definition"`
	Version    int64                `json:"version" doc:"The entity's."`
	Stale      bool                 `json:"stale" doc:"Not all of its present records are known to be calculated under its present definition."`
	Current    *quality.Measurement `json:"measurement,omitempty" doc:"What is calculated now. It is absent if there is a problem."`
	Problem    string               `json:"problem,omitempty" doc:"Why the table cannot be measured."`
}

func (s Quality) summary(ctx context.Context, e entity.Entity) (QualitySummary, error) {
	m, summary := s.Meter(), QualitySummary{Entity: e.Name, DefinitionID: quality.DefinitionID(e.Definition()), Contracts: len(e.Judged())}
	newest, err := m.Pictures(ctx, e, "", 1)
	if err != nil {
		return summary, err
	} else if len(newest) > 0 {
		summary.Picture = &newest[0]
	}
	watch, err := m.Watch(ctx, e.Name)
	if err != nil || watch.Task == "" {
		return summary, err
	}
	task, err := s.Task(ctx, watch.Task)
	summary.Recalculation = &task
	return summary, err
}

// List returns the summaries of up to limit entities after the one with a key, in the order of their names.
func (s Quality) List(ctx context.Context, after string, limit int) (summaries []QualitySummary, _ error) {
	d, err := s.catalog.Read(ctx)
	for i := 0; err == nil && i < len(d.Entities.Live) && len(summaries) < limit; i++ {
		if entry := d.Entities.Live[i]; entry.Key > after {
			var summary QualitySummary
			summary, err = s.summary(ctx, entry.Value)
			summaries = append(summaries, summary)
		}
	}
	return summaries, err
}

// Get returns a table's quality. It lists the table's files, and reads none.
func (s Quality) Get(ctx context.Context, name string) (TableQuality, error) {
	d, entry, err := s.find(ctx, name)
	if err != nil {
		return TableQuality{}, err
	}
	q := TableQuality{Definition: entry.Value.Definition(), Version: entry.Version, Stale: true}
	if q.QualitySummary, err = s.summary(ctx, entry.Value); err != nil {
		return q, err
	}
	measurement, err := s.Meter().Measurement(ctx, s.tableOf(d, entry.Value))
	if refusal, refused := errors.AsType[*quality.Refusal](err); refused {
		q.Problem = refusal.Message
		return q, nil
	}
	q.Current, q.Stale = &measurement, !measurement.Complete
	return q, err
}

// Findings returns the stored records that have any.
func (s Quality) Findings(ctx context.Context, name string) (Table, error) {
	t, err := s.table(ctx, name)
	if err != nil {
		return Table{}, err
	}
	folder, table, err := s.Meter().Findings(ctx, t)
	return Table{Table: table, folder: folder, stem: t.Name, base: s.base}, qualityFault(err)
}

// Measure saves a picture of a table.
func (s Quality) Measure(ctx context.Context, name string) (quality.Picture, error) {
	t, err := s.table(ctx, name)
	if err != nil {
		return quality.Picture{}, err
	}
	picture, err := s.Meter().Take(ctx, t, Who(ctx).Name, func(ctx context.Context, f func(quality.Meter) error) error {
		return s.Scratch(ctx, func(g pipeline.Gate) error { return f(quality.Meter{Engine: g.Engine, Name: g.Name, Launch: g.Launch}) })
	})
	return picture, qualityFault(err)
}

// Pictures returns up to limit of a table's before the one with an id, the newest first.
func (s Quality) Pictures(ctx context.Context, name, before string, limit int) ([]quality.Picture, error) {
	_, entry, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.Meter().Pictures(ctx, entry.Value, before, limit)
}

// Picture returns one of a table's.
func (s Quality) Picture(ctx context.Context, name, id string) (quality.Picture, error) {
	_, entry, err := s.find(ctx, name)
	if err != nil {
		return quality.Picture{}, err
	}
	picture, err := s.Meter().Picture(ctx, entry.Value, id)
	if errors.Is(err, store.ErrNotFound) {
		err = refuse(NotFound, "%s has no picture %.80q: `assay quality pictures` lists them", entry.Value.Name, id)
	}
	return picture, err
}

// Compare sets two of a table's pictures side by side. By default to is the newest, and from the one before to.
func (s Quality) Compare(ctx context.Context, name, from, to string) (quality.Comparison, error) {
	var pictures [2]quality.Picture
	before := ""
	for i, id := range []string{to, from} {
		if id == "" {
			newest, err := s.Pictures(ctx, name, before, 1)
			if err != nil {
				return quality.Comparison{}, err
			} else if len(newest) == 0 {
				return quality.Comparison{}, refuse(NotFound, "a comparison needs two pictures of %.80s: `assay quality measure` takes one", name)
			}
			id = newest[0].ID
		}
		var err error
		if pictures[i], err = s.Picture(ctx, name, id); err != nil {
			return quality.Comparison{}, err
		}
		before = id
	}
	return quality.Compare(pictures[1], pictures[0]), nil
}

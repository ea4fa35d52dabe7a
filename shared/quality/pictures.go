package quality

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
)

// Picture is a measurement that has been saved.
type Picture struct {
	ID      string    `json:"id"`
	Entity  string    `json:"entity"`
	At      time.Time `json:"at"`
	By      string    `json:"by"`
	Stale   bool      `json:"stale" doc:"The entity's definition is no longer the one that it was taken under, or its source is another."`
	Reading string    `json:"readingId" doc:"Stands for the source, its dialect, the zone and the key."`
	Measurement
	Contracts *entity.Definition `json:"definition,omitempty" doc:"The one that it was taken under. Not in lists."`
}

func (m Meter) pictures(entityName string) store.Shelf[Picture] {
	return shelf[Picture](m, "pictures/"+entityKey(entityName))
}

// Scratch calls f with a meter whose Launch waits, and which leaves nothing behind.
type Scratch func(ctx context.Context, f func(Meter) error) error

// countingTime is how long a picture waits for a count of records. A request has 29 seconds on AWS.
const countingTime = 15 * time.Second

// Take saves a picture of the table. It calculates no record, and reads only the files whose records have never been counted.
// From then on the table is kept calculated.
func (m Meter) Take(ctx context.Context, t Table, by string, scratch Scratch) (Picture, error) {
	if err := t.Measurable(); err != nil {
		return Picture{}, err
	}
	now := m.Engine.Clock().UTC()
	s, err := m.survey(ctx, t)
	if err != nil {
		return Picture{}, err
	}
	measurement, seen, uncounted := s.measure(t)
	if len(uncounted) > 0 {
		// Without a count the picture says that its coverage is not known, which is better than no picture.
		if rest, err := count(ctx, t, s.listing.Only(uncounted), scratch); err == nil {
			measurement.cover(seen + rest)
		}
	}
	p := Picture{ID: run.NewID(now), Entity: t.Name, At: now, By: by, Reading: t.reading(), Measurement: measurement, Contracts: new(t.Definition())}
	if !p.Complete {
		if err := m.want(ctx, t, now); err != nil {
			return p, err
		}
	}
	return p, m.pictures(t.Name).Put(ctx, p.ID, 0, p)
}

func count(ctx context.Context, t Table, files *source.Table, scratch Scratch) (records int64, _ error) {
	ctx, cancel := context.WithTimeout(ctx, countingTime)
	defer cancel()
	err := scratch(ctx, func(m Meter) error {
		job := t.job(files)
		job.Rules, job.Now = []rule.Rule{rule.Rule{Entity: t.Name, Kind: rule.RowCount, Min: "0"}.WithDefaults()}, m.Engine.Clock()
		counted, err := m.execute(ctx, run.NewID(job.Now), "", job)
		records = counted.Checked
		return err
	})
	return records, err
}

// execute returns the run of a job's one rule once that has reached a verdict, and launches it if it has not been.
func (m Meter) execute(ctx context.Context, id, by string, job engine.Job) (run.Run, error) {
	r, err := m.Engine.Runs.Get(ctx, id)
	if absent := errors.Is(err, store.ErrNotFound); absent || err == nil && r.Status == run.Running {
		job.ID, job.Runs = m.Name(id), []string{id}
		started := run.Run{ID: id, Name: job.Rules[0].Name, Entity: job.Entity, Execution: job.ID, Trigger: run.Quality, By: by, Started: m.Engine.Clock(), Rule: job.Rules[0]}
		if err := m.Engine.Runs.Start(ctx, started); err != nil {
			return r, err
		} else if err := errors.Join(m.Launch(ctx, job), context.Cause(ctx)); err != nil {
			return r, err
		}
		r, err = m.Engine.Runs.Get(ctx, id)
	}
	switch {
	case err != nil:
		return r, err
	case r.Status == run.Running:
		return r, errWaiting
	case r.Status == run.Error || r.Status == run.Aborted:
		return r, errors.New(r.Message)
	}
	return r, nil
}

// Picture returns one of an entity's, or store.ErrNotFound.
func (m Meter) Picture(ctx context.Context, e entity.Entity, id string) (Picture, error) {
	found, err := m.pictures(e.Name).Get(ctx, id)
	return found.Value.against(e), err
}

// against marks a picture that is not of an entity as it now is.
func (p Picture) against(e entity.Entity) Picture {
	p.Stale = p.Definition != DefinitionID(e.Definition()) || p.Reading != Table{Entity: e}.reading()
	return p
}

// Pictures returns up to limit of an entity's before the one with an id, the newest first.
func (m Meter) Pictures(ctx context.Context, e entity.Entity, before string, limit int) ([]Picture, error) {
	page, err := m.pictures(e.Name).Page(ctx, store.Query{Descending: true, After: before, Limit: limit})
	pictures := make([]Picture, len(page))
	for i := range page {
		pictures[i] = page[i].Value.against(e)
	}
	return pictures, err
}

// Comparison is two pictures side by side.
type Comparison struct {
	From Picture `json:"from"`
	To   Picture `json:"to"`
	// Comparable says that a change of score is one of the data.
	Comparable bool          `json:"comparable" doc:"Both are complete, of one source and under one definition, so that a change of score is one of the data."`
	Change     *float64      `json:"change" doc:"The later score less the earlier, or null if either is."`
	Fields     []FieldChange `json:"fields"`
}

// FieldChange is one field's score on either side of a change. A side on which it has no contract is null.
type FieldChange struct {
	Field     string      `json:"field"`
	From      *FieldScore `json:"from,omitempty"`
	To        *FieldScore `json:"to,omitempty"`
	Change    *float64    `json:"change"`
	Redefined bool        `json:"redefined" doc:"The field's contract differs."`
}

// Compare sets one picture against another.
func Compare(from, to Picture) Comparison {
	return Comparison{
		From: from, To: to, Comparable: from.Complete && to.Complete && from.Definition == to.Definition && from.Reading == to.Reading,
		Change: difference(from.Score, to.Score), Fields: compareFields(*from.Contracts, *to.Contracts, from.Fields, to.Fields),
	}
}

func difference(from, to *float64) *float64 {
	if from == nil || to == nil {
		return nil
	}
	return new(*to - *from)
}

func compareFields(before, after entity.Definition, from, to []FieldScore) []FieldChange {
	changes := []FieldChange{}
	place := func(name string) *FieldChange {
		i := slices.IndexFunc(changes, func(c FieldChange) bool { return entity.SameName(c.Field, name) })
		if i < 0 {
			redefined := entity.Entity{Fields: before.Fields}.Field(name) != entity.Entity{Fields: after.Fields}.Field(name)
			i, changes = len(changes), append(changes, FieldChange{Field: name, Redefined: redefined || !slices.Equal(before.Missing, after.Missing)})
		}
		return &changes[i]
	}
	for _, score := range from {
		place(score.Field).From = &score
	}
	for _, score := range to {
		c := place(score.Field)
		if c.To = &score; c.From != nil {
			c.Change = difference(c.From.Score, score.Score)
		}
	}
	return changes
}

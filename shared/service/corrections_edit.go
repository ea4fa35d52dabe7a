package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/store"
)

// change logs what decide makes of the library, if anything, and returns that. If another change comes first, decide is called again.
func (s Corrections) change(ctx context.Context, action string, decide func(pipeline.Shelved) ([]load.Correction, error)) (made []load.Correction, _ error) {
	s.loads.correcting.Lock()
	defer s.loads.correcting.Unlock()
	err := store.RetryConflicts(ctx, func() error {
		shelved, err := s.loads.library.Read(ctx)
		if err != nil {
			return err
		} else if made, err = decide(shelved); err != nil || len(made) == 0 {
			return err
		} else if adds := action == pipeline.Made || action == pipeline.Imported; adds && shelved.Len()+len(made) > load.MaxCorrections {
			return refuse(Conflict, "a service holds at most %d corrections: remove some", load.MaxCorrections)
		}
		change := pipeline.Change{At: s.loads.Engine.Clock().UTC(), By: Who(ctx).Name, Action: action, Corrections: made}
		general := store.Change{At: change.At, By: change.By, Action: action, Kind: "correction", Key: made[0].ID}
		if len(made) > 1 {
			general.Note = fmt.Sprintf("and %d more, up to %s", len(made)-1, made[len(made)-1].ID)
		}
		logged, err := store.Changes{Records: s.loads.records}.Logging(ctx, general)
		if err != nil {
			return err
		}
		return s.loads.library.Append(context.WithoutCancel(ctx), shelved, change, logged...)
	})
	if errors.Is(err, store.ErrConflict) {
		return nil, refuse(Conflict, "too many others are changing corrections: try again")
	}
	return made, err
}

// Add saves a correction. It changes no data, and no load that has started.
func (s Corrections) Add(ctx context.Context, c load.Correction) (Correction, error) {
	made, err := s.change(ctx, pipeline.Made, func(shelved pipeline.Shelved) ([]load.Correction, error) {
		c.ID = shelved.NewID(0)
		return s.vet(ctx, shelved, s.requests(), []load.Correction{c}, alone)
	})
	if err != nil {
		return Correction{}, err
	}
	return s.Get(ctx, made[0].ID)
}

// changeOne is change for the correction with an id.
func (s Corrections) changeOne(ctx context.Context, id, action string, decide func(pipeline.Shelved, *pipeline.Saved) ([]load.Correction, error)) error {
	_, err := s.change(ctx, action, func(shelved pipeline.Shelved) ([]load.Correction, error) {
		if saved := shelved.Find(id); saved != nil {
			return decide(shelved, saved)
		}
		return nil, noCorrection(id)
	})
	return err
}

// Update replaces a correction, if it is still at a version. It keeps its age, and stays enabled or disabled.
func (s Corrections) Update(ctx context.Context, id string, version int64, c load.Correction) (Correction, error) {
	err := s.changeOne(ctx, id, pipeline.Edited, func(shelved pipeline.Shelved, saved *pipeline.Saved) ([]load.Correction, error) {
		if saved.Version != version {
			return nil, refuseField(Conflict, "version", "%s was %s by %s at %s, after your copy was read: read it again, and repeat your edit",
				saved.ID, saved.Updated.Action, saved.Updated.By, saved.Updated.At.Format(time.RFC3339))
		} else if c.ID, c.Disabled = saved.ID, saved.Disabled; store.FoldKey(c.Pipeline) != store.FoldKey(saved.Pipeline) {
			return nil, refuseField(Invalid, "pipeline", "a correction stays with its pipeline, %s: add another, and remove this one", saved.Pipeline)
		}
		return s.vet(ctx, shelved, s.requests(), []load.Correction{c}, alone)
	})
	if err != nil {
		return Correction{}, err
	}
	return s.Get(ctx, id)
}

// SetDisabled keeps later loads from applying a correction, or lets them again.
func (s Corrections) SetDisabled(ctx context.Context, id string, disabled bool) (Correction, error) {
	action := map[bool]string{true: pipeline.Disabled, false: pipeline.Enabled}[disabled]
	err := s.changeOne(ctx, id, action, func(shelved pipeline.Shelved, saved *pipeline.Saved) ([]load.Correction, error) {
		c := saved.Correction
		if c.Disabled = disabled; saved.Disabled == disabled {
			return nil, nil
		} else if disabled {
			return []load.Correction{c}, nil
		}
		return s.vet(ctx, shelved, s.requests(), []load.Correction{c}, alone)
	})
	if err != nil {
		return Correction{}, err
	}
	return s.Get(ctx, id)
}

// Remove takes a correction out of the library. The log keeps it.
func (s Corrections) Remove(ctx context.Context, id string) error {
	return s.changeOne(ctx, id, pipeline.Removed, func(_ pipeline.Shelved, saved *pipeline.Saved) ([]load.Correction, error) {
		return []load.Correction{saved.Correction}, nil
	})
}

// Import adds all of some corrections or none, apart from those that the library has already. It returns how many it has added.
func (s Corrections) Import(ctx context.Context, list []load.Correction) (int, error) {
	made, err := s.change(ctx, pipeline.Imported, func(shelved pipeline.Shelved) ([]load.Correction, error) {
		numbered := slices.Clone(list)
		for i := range numbered {
			numbered[i].ID = shelved.NewID(i)
		}
		resolved, err := s.vet(ctx, shelved, s.requests(), numbered, func(n int, problems []rule.Problem) []rule.Problem {
			return under(fmt.Sprintf("corrections[%d]", n), fmt.Sprint("entry ", n+1), problems)
		})
		return withoutKnown(shelved, resolved), err
	})
	return len(made), err
}

// withoutKnown leaves out the corrections that do what one in the library does, enabled or not, and numbers the rest.
func withoutKnown(shelved pipeline.Shelved, list []load.Correction) (fresh []load.Correction) {
	essence := func(c load.Correction) string {
		c.ID, c.Note, c.Disabled = "", "", false
		return store.Digest(c)
	}
	known := map[string]bool{}
	for saved := range shelved.After("") {
		known[essence(saved.Correction)] = true
	}
	for _, c := range list {
		if c.ID = shelved.NewID(len(fresh)); !known[essence(c)] {
			fresh = append(fresh, c)
		}
	}
	return fresh
}

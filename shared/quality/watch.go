package quality

import (
	"context"
	"errors"
	"time"

	"github.com/assaydata/assay/shared/store"
)

// Watch is an entity that somebody has measured, and that is therefore kept calculated. No other is ever read unasked.
type Watch struct {
	Entity string `json:"entity"`
	// Task is its newest recalculation, or "". Basis and Started are that task's.
	Task    string    `json:"task,omitempty"`
	Basis   string    `json:"basis,omitempty"`
	Started time.Time `json:"started,omitzero"`
	// Wanted is when it was last found to have files that are not calculated.
	Wanted time.Time `json:"wanted,omitzero"`
}

func (m Meter) watches() store.Shelf[Watch] { return shelf[Watch](m, "watches") }

// watch returns an entity's, at version 0 if it has none.
func (m Meter) watch(ctx context.Context, entityName string) (store.Shelved[Watch], error) {
	found, err := m.watches().Get(ctx, entityKey(entityName))
	if found.Value.Entity = entityName; errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return found, err
}

// Watch returns an entity's, which is bare if nobody has measured it.
func (m Meter) Watch(ctx context.Context, entityName string) (Watch, error) {
	found, err := m.watch(ctx, entityName)
	return found.Value, err
}

// Watches returns them all.
func (m Meter) Watches(ctx context.Context) ([]Watch, error) {
	stored, err := m.watches().All(ctx)
	watches := make([]Watch, len(stored))
	for i := range stored {
		watches[i] = stored[i].Value
	}
	return watches, err
}

func (m Meter) want(ctx context.Context, t Table, at time.Time) error {
	return store.RetryConflicts(ctx, func() error {
		w, err := m.watch(ctx, t.Name)
		if err != nil {
			return err
		}
		w.Value.Wanted = at
		return m.watches().Put(ctx, w.Key, w.Version, w.Value)
	})
}

// succeed makes a new record its table's recalculation, and adds the write that does so. If one on the same basis is under way, it returns that.
func (m Meter) succeed(ctx context.Context, r *record, seen *Watch, writes []store.Write) (running *Task, _ []store.Write, _ error) {
	w, err := m.watch(ctx, r.Entity)
	if err != nil {
		return nil, nil, err
	}
	if w.Value.Task != "" {
		same, overtaken := w.Value.Basis == r.Table.Basis(), seen != nil && seen.Task != w.Value.Task
		last, err := m.end(ctx, w.Value.Task, Aborted, superseded, func(*record) bool { return !same && !overtaken })
		if err != nil {
			return nil, nil, err
		} else if last.Status == Running || overtaken {
			return &last.Task, nil, nil
		} else if err := m.close(ctx, last); err != nil { // The new task must not count on parts that the last has yet to remove.
			return nil, nil, err
		} else if same && last.Status == Failed {
			r.Failures = last.Failures
		}
	}
	r.Follows = w.Value.Task
	r.Kind, w.Value.Task, w.Value.Basis, w.Value.Started = Recalculation, r.ID, r.Table.Basis(), r.Started
	write, err := m.watches().Storing(ctx, w.Key, w.Version, w.Value)
	return nil, append(writes, write), err
}

const superseded = "the entity was changed while it ran"

// Due reports whether Assay should start a recalculation of a watched table, given when its files are last known to have changed.
// It first aborts one that a change of the entity has made useless.
func (m Meter) Due(ctx context.Context, w Watch, t Table, changed time.Time) (bool, error) {
	due := w.Basis != t.Basis()
	if w.Task != "" {
		last, err := m.end(ctx, w.Task, Aborted, superseded, func(*record) bool { return due })
		if err != nil || last.Status == Running {
			return false, err
		}
		due = due || last.Message == superseded || changed.After(w.Started) || last.Status == Failed && !last.Retry.After(m.Engine.Clock())
		// What a picture has found while somebody aborted a task is no reason to undo that.
		due = due || w.Wanted.After(w.Started) && (last.Status == Done || w.Wanted.After(last.Ended))
	}
	if !due || t.Measurable() != nil {
		return false, nil
	}
	err := m.hasRoom(ctx, MaxBackground)
	if _, full := errors.AsType[*Refusal](err); full {
		return false, nil
	}
	return err == nil, err
}

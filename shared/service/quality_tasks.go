package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/store"
)

// Recalculate starts to calculate the records of a table that are not, and returns at once. If that is under way, it returns that task.
func (s Quality) Recalculate(ctx context.Context, name string) (quality.Task, error) {
	t, err := s.table(ctx, name)
	if err != nil {
		return quality.Task{}, err
	}
	return s.start(ctx, quality.Request{Table: t})
}

func (s Quality) start(ctx context.Context, request quality.Request) (quality.Task, error) {
	// Once a task is recorded it must be started or ended, whether or not the caller stays.
	ctx, request.By = context.WithoutCancel(ctx), Who(ctx).Name
	var owner string
	task, fresh, err := s.Meter().Open(ctx, request, func(id string) string {
		owner = s.Loader.Owner(id)
		return owner
	})
	if err != nil || !fresh {
		return task, qualityFault(err)
	}
	slog.InfoContext(ctx, "quality task started", "task", task.ID, "kind", task.Kind, "entity", task.Entity, "by", task.By)
	if err := s.Loader.Start(ctx, task.ID, owner); err == nil {
		return task, nil
	} else if err := s.Meter().Fail(ctx, task.ID, owner, fmt.Errorf("it could not be started: %w", err)); err != nil {
		return task, err
	}
	return s.Task(ctx, task.ID)
}

// Task returns a recalculation or an impact preview, and how far it has come.
func (s Quality) Task(ctx context.Context, id string) (quality.Task, error) {
	task, err := s.Meter().Task(ctx, id, s.Progress.Batches)
	return task, taskFault(id, err)
}

// Abort ends a task for good.
func (s Quality) Abort(ctx context.Context, id string) (quality.Task, error) {
	task, err := s.Meter().Abort(ctx, id, abortedBy(ctx))
	return task, taskFault(id, err)
}

func taskFault(id string, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return refuse(NotFound, "there is no recalculation or impact preview %.80q here", id)
	}
	return qualityFault(err)
}

// sweep ends the tasks whose owners have died, and starts the recalculations that are due.
func (s Quality) sweep(ctx context.Context) error {
	return errors.Join(s.Meter().Sweep(ctx), s.startDue(ctx, true))
}

// startDue starts the recalculations that a change of an entity calls for or, if it is thorough, that anything does.
// A process that keeps no schedules will not stay to see them through, and starts none.
func (s Quality) startDue(ctx context.Context, thorough bool) error {
	if s.Scheduler == nil {
		return nil
	}
	watches, err := s.Meter().Watches(ctx)
	if err != nil || len(watches) == 0 {
		return err
	}
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return err
	}
	var errs []error
	for _, watch := range watches {
		if entry, found := d.Entities.Find(watch.Entity); found && (thorough || watch.Basis != (quality.Table{Entity: entry.Value}).Basis()) {
			errs = append(errs, s.startIfDue(As(ctx, access.Principal{}), d, entry.Value, watch, thorough))
		}
	}
	return errors.Join(errs...)
}

func (s Quality) startIfDue(ctx context.Context, d *store.Defined, e entity.Entity, watch quality.Watch, sweeping bool) error {
	loaded, err := s.lastLoaded(ctx, d, e.Name)
	if err != nil {
		return err
	} else if due, err := s.Meter().Due(ctx, watch, quality.Table{Entity: e}, loaded); err != nil || !due {
		return err
	}
	request := quality.Request{Table: s.tableOf(d, e)}
	if sweeping { // An edit may have come since the catalog was read, and its own recalculation must stand.
		request.Seen = &watch
	}
	_, err = s.start(ctx, request)
	return err
}

// lastLoaded returns when one of the latest loads wrote to a table, or the zero time.
func (s Quality) lastLoaded(ctx context.Context, d *store.Defined, name string) (last time.Time, _ error) {
	const latest = 5
	for _, entry := range d.Pipelines.Live {
		if !fills(entry.Value, name) {
			continue
		}
		loads, err := pipeline.Gate{Engine: s.Engine}.List(ctx, entry.Value.Name, "", latest)
		if err != nil {
			return last, err
		}
		for _, l := range loads {
			if l.Committed && l.Total().Written > 0 && l.Ended.After(last) {
				last = l.Ended
			}
		}
	}
	return last, nil
}

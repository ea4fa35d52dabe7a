package quality

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// Request asks for a task.
type Request struct {
	Table
	// Proposed makes it an impact preview.
	Proposed *entity.Entity
	// By is "" when Assay itself asks.
	By string
	// Seen, if set, is the watch by which a recalculation was found due. If another has started since, this one is not.
	Seen *Watch
}

// The most tasks under way: past MaxBackground Assay starts none of its own, and past MaxTasks nobody can.
const (
	MaxBackground = 4
	MaxTasks      = 20
)

// Open records a task, and does none of its work. own names the owner of the task with an id, who must then call Advance or Drive.
// fresh is false if the same recalculation is under way. One for an earlier definition is aborted.
func (m Meter) Open(ctx context.Context, request Request, own func(id string) string) (task Task, fresh bool, _ error) {
	if err := request.check(); err != nil {
		return task, false, err
	}
	err := store.RetryConflicts(ctx, func() (err error) {
		now := m.Engine.Clock().UTC()
		r := record{Table: request.Table, Proposed: request.Proposed, Task: Task{
			ID: idPrefix + run.NewID(now), Kind: Preview, Entity: request.Name, Definition: DefinitionID(request.Definition()),
			Status: Running, By: request.By, Started: now,
		}}
		listed, err := m.open().Storing(ctx, r.ID, store.AnyVersion, struct{}{})
		writes := []store.Write{listed}
		if request.Proposed == nil && err == nil {
			var running *Task
			if running, writes, err = m.succeed(ctx, &r, request.Seen, writes); running != nil {
				task, fresh = *running, false
				return err
			}
		}
		if err == nil {
			err = m.hasRoom(ctx, MaxTasks)
		}
		if err != nil {
			return err
		}
		r.Owner = own(r.ID)
		task, fresh = r.Task, true
		return m.write(ctx, &r, writes...)
	})
	return task, fresh && err == nil, err
}

func (r Request) check() error {
	if r.Proposed == nil {
		return r.Measurable()
	}
	return errors.Join(fits(r.Entity), fits(*r.Proposed))
}

// hasRoom refuses if so many tasks are under way.
func (m Meter) hasRoom(ctx context.Context, most int) error {
	open, err := m.open().All(ctx)
	running := 0
	for i := 0; i < len(open) && len(open) >= most && err == nil; i++ {
		var r record
		if r, err = m.read(ctx, open[i].Key); r.Status == Running {
			running++
		}
	}
	if running >= most {
		return refuse("%d recalculations and impact previews are under way, which is the limit: wait for one, or abort it", running)
	}
	return err
}

// end gives a task its last state, unless it has one or a test says no.
func (m Meter) end(ctx context.Context, id string, status Status, message string, may func(*record) bool) (r record, err error) {
	ctx = context.WithoutCancel(ctx)
	ended := false
	err = store.RetryConflicts(ctx, func() error {
		if r, err = m.read(ctx, id); err != nil || r.Status != Running || !may(&r) {
			return err
		}
		r.Status, r.Message, r.Owner, r.Ended, ended = status, message, "", m.Engine.Clock().UTC(), true
		return m.write(ctx, &r)
	})
	if err == nil && ended {
		slog.InfoContext(ctx, "quality task finished", "task", id, "kind", r.Kind, "entity", r.Entity, "status", r.Status, "records", r.Records)
		err = m.abortRun(ctx, r)
	}
	return r, err
}

func (m Meter) abortRun(ctx context.Context, r record) error {
	if r.Run == "" {
		return nil
	}
	err := m.Engine.FinishAll(ctx, []string{r.Run}, run.Outcome{Status: run.Aborted, Message: "its task has ended"})
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// Abort ends a task for good. What a recalculation has done is kept.
func (m Meter) Abort(ctx context.Context, id, message string) (Task, error) {
	running := false
	r, err := m.end(ctx, id, Aborted, message, func(*record) bool {
		running = true
		return true
	})
	if err == nil && !running {
		err = refuse("%s has already ended, as %s", id, r.Status)
	}
	return r.Task, err
}

// Fail takes a task from its owner, and ends it in ERROR. A recalculation is due again after a rest, which grows with each failure.
func (m Meter) Fail(ctx context.Context, id, owner string, cause error) error {
	return m.fail(ctx, id, owner, cause.Error(), 0)
}

// interrupt is Fail for a task that nothing is wrong with, which is taken up at once unless that keeps happening.
func (m Meter) interrupt(ctx context.Context, id, owner, message string) error {
	const forgiven = 3
	return m.fail(ctx, id, owner, message, forgiven)
}

func (m Meter) fail(ctx context.Context, id, owner, message string, forgiven int) error {
	const firstRest, mostDoublings = 5 * time.Minute, 8
	_, err := m.end(ctx, id, Failed, message, func(r *record) bool {
		if r.Owner != owner {
			return false
		}
		if r.Failures, r.Retry = r.Failures+1, m.Engine.Clock(); r.Failures > forgiven {
			r.Retry = r.Retry.Add(firstRest << min(r.Failures-forgiven-1, mostDoublings))
		}
		return true
	})
	return err
}

// Sweep ends the tasks whose owners have died, and clears up after those that have ended.
func (m Meter) Sweep(ctx context.Context) error {
	open, err := m.open().All(ctx)
	errs := []error{err}
	for _, entry := range open {
		r, err := m.read(ctx, entry.Key)
		if err == nil && r.Status != Running {
			err = m.close(ctx, r)
		} else if err == nil {
			var alive bool
			if alive, err = m.Alive(ctx, r.Owner); err == nil && !alive {
				err = m.interrupt(ctx, r.ID, r.Owner, "the process that was running it ended before it could")
			}
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// close removes what a task has left or put out of date. It takes the task off the list last, so the next sweep makes good a failure.
func (m Meter) close(ctx context.Context, r record) error {
	if err := m.abortRun(ctx, r); err != nil {
		return err
	}
	folders := []string{folderOf(r.ID)}
	if r.Follows != "" {
		folders = append(folders, findingsOf(r.Follows))
	}
	if r.Status == Done && r.Kind == Recalculation {
		for some := range slices.Chunk(r.Obsolete, store.MaxWrites) {
			writes := make([]store.Write, len(some))
			for i, id := range some {
				writes[i] = m.parts(r.Entity).Removing(id, store.AnyVersion)
			}
			if err := m.commit(ctx, writes...); err != nil {
				return err
			}
		}
		folders = append(folders, r.Obsolete...)
	}
	for _, folder := range folders {
		if err := m.Engine.Details.Delete(ctx, folder); err != nil {
			return err
		}
	}
	return m.commit(ctx, m.open().Removing(r.ID, store.AnyVersion))
}

func (m Meter) commit(ctx context.Context, writes ...store.Write) error {
	return store.RetryConflicts(ctx, func() error { return m.Engine.Runs.Records.Commit(ctx, writes...) })
}

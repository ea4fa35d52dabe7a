package local

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/service"
)

// loader is the service.Loader: it drives each load in the background, as one of the worker's tasks.
type loader struct {
	*worker
	gate    *pipeline.Gate
	quality *service.Quality
	// ended is called when a load has been let go.
	ended func()
}

// Owner implements service.Loader. Like the name of an execution, it starts with that of the process.
func (l loader) Owner(string) string { return l.Name(run.NewID(time.Now())) }

// Alive implements service.Loader.
func (l loader) Alive(_ context.Context, owner string) (bool, error) {
	return l.home.tenancy.lives(owner), nil
}

// Launch implements service.Loader.
func (l loader) Launch(ctx context.Context, job engine.Job) error {
	return l.newPool().Execute(ctx, []engine.Job{job})
}

// Start implements service.Loader.
func (l loader) Start(_ context.Context, id, owner string) error {
	if quality.IsID(id) {
		l.startTask(id, owner)
		return nil
	}
	pool := l.newPool()
	pool.Progress = l.home.Progress
	l.begin(owner, pool, func() {
		defer l.ended()
		// While the store fails, the load stays RUNNING, and this process is the only one that may end it.
		for err := l.drive(pool, id, owner); err != nil; {
			slog.Error("cannot record the end of a load", "load", id, "error", err)
			if _, err = l.gate.Stop(l.ctx, id, owner, run.Errored(fmt.Errorf("it broke off: %w", err))); l.ctx.Err() != nil {
				return
			} else if err != nil {
				pause(l.ctx, sweepEvery)
			}
		}
	})
	return nil
}

// drive runs all of a load's jobs on one pool, so that its tables in one database are read from one snapshot.
func (l loader) drive(pool *Pool, id, owner string) (err error) {
	defer recovered(&err)
	defer pool.Engine.Postgres.Close()
	gate := *l.gate
	gate.Engine, gate.Launch = pool.Engine, pool.launch
	_, err = gate.Drive(l.ctx, id, owner)
	return err
}

// startTask drives a recalculation or an impact preview. While the store fails, it stays RUNNING, and only this process may end it.
func (l loader) startTask(id, owner string) {
	meter := l.quality.Meter()
	meter.Launch = func(ctx context.Context, job engine.Job) error {
		// As one of the worker's tasks, a job shows its progress.
		pool, ended := l.newPool(), make(chan error)
		l.begin(job.ID, pool, func() { ended <- pool.Execute(ctx, []engine.Job{job}) })
		return <-ended
	}
	drive := func() (err error) {
		defer recovered(&err)
		return meter.Drive(l.ctx, id, owner)
	}
	l.begin(owner, l.newPool(), func() {
		for err := drive(); err != nil && l.ctx.Err() == nil; {
			slog.Error("cannot record the end of a task", "task", id, "error", err)
			if err = meter.Fail(l.ctx, id, owner, fmt.Errorf("it broke off: %w", err)); err != nil {
				pause(l.ctx, sweepEvery)
			}
		}
	})
}

// Scratch returns the service.Home.Scratch of any home. It reaches what the home's engine does, and keeps all else in a temporary folder.
func Scratch(of *engine.Engine) func(context.Context, func(pipeline.Gate) error) error {
	return func(ctx context.Context, f func(pipeline.Gate) error) error {
		dir, err := os.MkdirTemp(of.Temp, "scratch-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		h, err := Open(ctx, dir, of.Objects)
		if err != nil {
			return err
		}
		h.Engine.Secret, h.Engine.Scripts, h.Engine.Clock, h.Engine.Limits.MemoryMiB = of.Secret, of.Scripts, of.Clock, of.Limits.MemoryMiB
		return errors.Join(f(pipeline.Gate{Engine: h.Engine, Name: h.Name, Launch: h.launch}), h.Close())
	}
}

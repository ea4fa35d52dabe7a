package quality_test

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/local"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/quality"
)

func TestMain(m *testing.M) {
	slog.SetLogLoggerLevel(slog.LevelWarn)
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

// rig is a meter on a state folder, and a table in which each file is a group.
type rig struct {
	quality.Meter
	t     *testing.T
	table quality.Table
	// read holds the files of each job that was launched. Launching one of fatal ends its goroutine on the spot, as a kill would.
	read  []string
	fatal string
	dead  map[string]bool
	ahead time.Duration
}

func newRig(t *testing.T, files map[string]string) *rig {
	r := &rig{t: t, dead: map[string]bool{}, table: quality.Table{Dir: t.TempDir(), Entity: entity.Entity{Name: "people", Source: "*.csv", Fields: []entity.Field{
		{Name: "email", Contract: entity.Contract{Token: "EMAIL"}}, {Name: "name", Contract: entity.Contract{Required: true}},
	}}}}
	home, err := local.Open(t.Context(), t.TempDir(), nil)
	must(t, err)
	t.Cleanup(func() { must(t, home.Close()) })
	home.Engine.Limits.Workers, home.Engine.Limits.BatchBytes = 1, 20
	home.Engine.Clock = func() time.Time { return time.Now().Add(r.ahead) }
	r.Meter = quality.Meter{
		Engine: home.Engine, Name: home.Name,
		Alive: func(_ context.Context, owner string) (bool, error) { return !r.dead[owner], nil },
		Launch: func(ctx context.Context, job engine.Job) error {
			for _, file := range job.Tables[job.Entity].Files {
				if file.Name == r.fatal {
					runtime.Goexit()
				}
				r.read = append(r.read, file.Name)
			}
			return home.Execute(ctx, []engine.Job{job})
		},
	}
	for name, rows := range files {
		r.put(name, rows)
	}
	return r
}

func (r *rig) put(name, rows string) {
	must(r.t, os.WriteFile(filepath.Join(r.table.Dir, name), []byte("email,name\n"+rows), 0o600))
}

// open records a task, whose owner has its id for a name.
func (r *rig) open(proposed *entity.Entity) string {
	r.t.Helper()
	task, _, err := r.Open(r.t.Context(), quality.Request{Table: r.table, Proposed: proposed}, func(id string) string { return id })
	must(r.t, err)
	return task.ID
}

// drive takes a task as far as it gets, and sweeps.
func (r *rig) drive(id string) quality.Task {
	r.t.Helper()
	ended := make(chan error, 1)
	go func() {
		defer close(ended)
		ended <- r.Drive(r.t.Context(), id, id)
	}()
	must(r.t, <-ended)
	r.dead[id] = true
	must(r.t, r.Sweep(r.t.Context()))
	task, err := r.Task(r.t.Context(), id, func(context.Context, string) (int, int, error) { return 0, 0, nil })
	must(r.t, err)
	return task
}

func (r *rig) recalculate() quality.Task {
	r.t.Helper()
	r.read = nil
	return r.drive(r.open(nil))
}

func (r *rig) picture() quality.Picture {
	r.t.Helper()
	p, err := r.Take(r.t.Context(), r.table, "ana", func(ctx context.Context, f func(quality.Meter) error) error {
		return local.Scratch(r.Engine)(ctx, func(g pipeline.Gate) error { return f(quality.Meter{Engine: g.Engine, Name: g.Name, Launch: g.Launch}) })
	})
	must(r.t, err)
	return p
}

func (r *rig) due() bool {
	r.t.Helper()
	watch, err := r.Watch(r.t.Context(), r.table.Name)
	must(r.t, err)
	due, err := r.Due(r.t.Context(), watch, r.table, time.Time{})
	must(r.t, err)
	return due
}

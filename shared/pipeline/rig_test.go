package pipeline_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assaydata/assay/shared/delta"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/local"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source/postgres"
)

func TestMain(m *testing.M) {
	slog.SetLogLoggerLevel(slog.LevelError)
	os.Exit(m.Run())
}

// rig is a project's folder with a state folder.
type rig struct {
	t    testing.TB
	dir  string
	home *local.Home
	// dead holds the owners that have died.
	dead sync.Map
	db   *duck.DB
	// corrections holds those that the next load is given.
	corrections []load.Correction
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRig(t testing.TB, yaml string) *rig {
	r := inFolder(t, t.TempDir())
	r.put(project.FileName, yaml)
	return r
}

// inFolder returns a rig with a state folder of its own.
func inFolder(t testing.TB, dir string) *rig {
	r := &rig{t: t, dir: dir, home: must(local.Open(t.Context(), filepath.Join(t.TempDir(), "state"), nil))}
	r.db = must(duck.Open(t.Context(), duck.Options{Temp: t.TempDir()}))
	t.Cleanup(func() {
		r.db.Close()
		_ = r.home.Close()
	})
	return r
}

func (r *rig) put(name, content string) {
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) sql(statement string) {
	if err := r.db.Exec(r.t.Context(), strings.ReplaceAll(statement, "$DIR", r.dir)); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) gate(e *engine.Engine) pipeline.Gate {
	return pipeline.Gate{
		Engine: e, Name: r.home.Name,
		Launch: func(ctx context.Context, job engine.Job) error {
			own := *e
			own.Postgres = &postgres.Sessions{}
			return (&local.Pool{Engine: &own}).Execute(ctx, []engine.Job{job})
		},
		Alive: func(_ context.Context, owner string) (bool, error) {
			_, dead := r.dead.Load(owner)
			return !dead, nil
		},
	}
}

var now = time.Date(2026, 5, 2, 6, 0, 0, 0, time.UTC)

func (r *rig) request(name string, options load.Options) pipeline.Request {
	p := must(project.Load(r.dir))
	if options.Now.IsZero() {
		options.Now = now
	}
	for _, definition := range p.Pipelines {
		if definition.Name == name {
			return pipeline.Request{
				Pipeline: definition, Entities: p.Entities, Rules: p.Rules, Corrections: r.corrections, Dir: p.Dir, Options: options, Trigger: run.Manual, By: "tester",
			}
		}
	}
	panic("there is no pipeline " + name)
}

// correct gives later loads these corrections of an entity, which are numbered from c1.
func (r *rig) correct(entity string, corrections ...load.Correction) {
	r.corrections = nil
	for i, c := range corrections {
		c.ID, c.Pipeline, c.Entity = fmt.Sprint("c", i+1), "p", entity
		r.corrections = append(r.corrections, c)
	}
}

func ownID(id string) string { return id }

func (r *rig) drive(g pipeline.Gate, request pipeline.Request) load.Load {
	opened, _, err := g.Open(r.t.Context(), request, ownID)
	if err != nil {
		panic(err)
	}
	return must(g.Drive(r.t.Context(), opened.ID, opened.ID))
}

// load runs the pipeline p, which must end with a status and a message that has some text in it.
func (r *rig) load(status run.Status, message string, options ...load.Options) load.Load {
	r.t.Helper()
	l := r.drive(r.gate(r.home.Engine), r.request("p", append(options, load.Options{})[0]))
	if l.Status != status || !strings.Contains(l.Message, message) {
		r.t.Fatalf("the load is %s: %s\nwant %s: %s\n%+v", l.Status, l.Message, status, message, l.Tables)
	}
	return l
}

func (r *rig) snapshot(table string) *delta.Snapshot {
	return must(delta.Read(r.t.Context(), r.db, delta.Folder(filepath.Join(r.dir, table)), r.t.TempDir()))
}

// query gives rows of a Delta table, which the SQL calls t, as text such as "1,a 2,b".
func (r *rig) query(table, sql string) string {
	var paths []string
	for _, file := range r.snapshot(table).Files {
		paths = append(paths, filepath.Join(r.dir, table, file.Path))
	}
	if len(paths) == 0 {
		return ""
	}
	return flat(must(r.db.Rows(r.t.Context(), "WITH t AS (FROM read_parquet("+duck.Paths(paths...)+", union_by_name = true)) "+sql)))
}

func flat(rows [][]string) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Join(row, ",")
	}
	return strings.Join(lines, " ")
}

func (r *rig) wantRows(table, want string) {
	r.t.Helper()
	equal(r.t, r.query(table, "SELECT * EXCLUDE (_ingested_at) FROM t ORDER BY ALL"), want)
}

func (r *rig) wantNoTable(table string) {
	r.t.Helper()
	if _, err := os.Stat(filepath.Join(r.dir, table)); err == nil {
		r.t.Fatalf("%s has been written to", table)
	}
}

func (r *rig) details(folder string, table run.Table) string {
	reader := must(details.Open(r.t.Context(), r.home.Engine.Details, r.t.TempDir()))
	defer reader.Close()
	return flat(must(reader.First(r.t.Context(), folder, table, 100)))
}

func (r *rig) failedRows(runID string) string {
	return r.details(runID, must(r.home.Engine.Runs.Get(r.t.Context(), runID)).Tables[0])
}

func (r *rig) kept(l load.Load, which string) string {
	folder, table, err := r.gate(r.home.Engine).Rows(r.t.Context(), l.ID, "", which)
	if err != nil {
		return err.Error()
	}
	return r.details(folder, table)
}

func (r *rig) export(id string, table int) string {
	blob, err := r.home.Engine.Details.Open(r.t.Context(), pipeline.ExportKey(id, table))
	if err != nil {
		return ""
	}
	defer blob.Close()
	return string(must(io.ReadAll(io.NewSectionReader(blob, 0, blob.Size()))))
}

// checks gives a table's checks as text such as "schema:PASSED freshness:".
func checks(report load.Report) string {
	var list []string
	for _, c := range report.Checks {
		list = append(list, fmt.Sprint(c.Name, ":", c.Status))
	}
	return strings.Join(list, " ")
}

func equal[T comparable](t testing.TB, got, want T) {
	if t.Helper(); got != want {
		t.Fatalf("\n got %+v\nwant %+v", got, want)
	}
}

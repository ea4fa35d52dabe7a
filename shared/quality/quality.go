// Package quality measures stored records against their entity's field contracts.
//
// Results are kept in parts, each for some files at their versions and under one definition. A part counts only while
// all of that still holds, so nothing has to be told of a change for a measurement to go stale, and no crash can make one look complete.
package quality

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
)

// Meter measures tables. It is safe for concurrent use, also by many processes on one store.
type Meter struct {
	Engine *engine.Engine
	// Name names the execution that has a run.
	Name func(runID string) string
	// Launch starts a job. It may or may not wait for it, and may be called again for a job that it has started.
	Launch func(ctx context.Context, job engine.Job) error
	// Alive reports whether the owner of a task may still be working on it.
	Alive func(ctx context.Context, owner string) (bool, error)
}

// Table is an entity, with what it takes to read it.
type Table struct {
	entity.Entity
	// Dir is the folder to which its source is relative, or "" where that cannot be local.
	Dir string `json:"dir"`
	// Names holds the words that the project uses for its fields, by which a header is told from a title.
	Names []string `json:"names"`
}

// Refusal is a request that the table, or the state of its measurements, does not allow.
type Refusal struct{ Message string }

func (r *Refusal) Error() string { return r.Message }

func refuse(format string, args ...any) error { return &Refusal{fmt.Sprintf(format, args...)} }

// MaxFields is the most fields with contracts in a table that is measured.
const MaxFields = 500

// DefinitionID names a definition. The order of its fields does not count.
func DefinitionID(d entity.Definition) string {
	d.Fields = append([]entity.Field{}, d.Fields...)
	slices.SortFunc(d.Fields, func(a, b entity.Field) int { return strings.Compare(a.Name, b.Name) })
	return store.Digest(d)[:12]
}

// Basis changes whenever the table's measurements go stale for any reason but its files.
func (t Table) Basis() string {
	return store.Digest([]any{DefinitionID(t.Definition()), t.reading()})
}

// reading stands for the settings that say which records a file holds, and how they are shown.
func (t Table) reading() string { return store.Digest([]any{t.Source, t.Dialect, t.Timezone, t.Key}) }

func (t Table) inDatabase() bool { return t.Table+t.Query != "" }

// Measurable says why the table's stored records cannot be measured, or returns nil.
func (t Table) Measurable() error {
	if len(t.Judged()) == 0 {
		return refuse("%s has no field contracts: give a field a `token`, a `type` or `empty: false`", t.Name)
	} else if t.inDatabase() {
		return refuse("%s is in Postgres, which does not say when records have changed, so no coverage could be trusted: load it into a Delta table, and measure that", t.Name)
	}
	return fits(t.Entity)
}

func fits(e entity.Entity) error {
	if count := len(e.Judged()); count > MaxFields {
		return refuse("%s has contracts on %d fields, and at most %d can be measured", e.Name, count, MaxFields)
	}
	return nil
}

// job returns one on all the records of some files, whatever the entity's filter says, as a clean step is. Without files, it reads the source.
func (t Table) job(files *source.Table) engine.Job {
	t.Filter, t.AllowEmpty = "", true
	return engine.Job{
		Dir: t.Dir, Entity: t.Name, Entities: []entity.Entity{t.Entity},
		Tables: map[string]*source.Table{t.Name: files}, Names: map[string][]string{t.Name: t.Names},
	}
}

// list returns the table's files as they are now.
func (m Meter) list(ctx context.Context, t Table) (listing *source.Table, err error) {
	list := func(db *duck.DB, temp string) error {
		listing, err = m.Engine.Reader(t.Dir, m.Engine.Clock(), db, temp).List(ctx, t.Entity)
		if err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrUnavailable) {
			return refuse("%v", err)
		}
		return err
	}
	if t.IsDelta() {
		err = m.withDatabase(ctx, list)
	} else {
		err = list(nil, m.Engine.Temp)
	}
	return listing, err
}

func (m Meter) withDatabase(ctx context.Context, f func(db *duck.DB, temp string) error) error {
	temp, err := os.MkdirTemp(m.Engine.Temp, "quality-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	db, err := duck.Open(ctx, duck.Options{Temp: temp, MemoryMiB: m.Engine.Limits.MemoryMiB / 2})
	if err != nil {
		return err
	}
	defer db.Close()
	return f(db, temp)
}

func shelf[T any](m Meter, partition string) store.Shelf[T] {
	return store.Shelf[T]{Records: m.Engine.Runs.Records, Partition: "quality/" + partition}
}

// entityKey fits any name into a key.
func entityKey(name string) string { return store.Digest(store.FoldKey(name)) }

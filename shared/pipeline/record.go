package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// record is a load as it is stored. Each change to it is a conditional write, so an owner that has been ousted changes nothing.
type record struct {
	load.Load
	// Owner is whoever is working on it, or "".
	Owner string `json:"owner,omitempty"`
	// Notify holds the recipients, and Told the state of which they last were.
	Notify []string `json:"notify,omitempty"`
	Told   string   `json:"told,omitempty"`
	// Leases holds the keys of the tables that it holds, and Runs the ids of those that it last launched.
	Leases []string `json:"leases,omitempty"`
	Runs   []string `json:"runs,omitempty"`
	// Retry is when an unfinished load without an owner is due to be tried again.
	Retry time.Time `json:"retry,omitzero"`
	// Written counts the tables that have been committed, which are the first ones.
	Written int        `json:"written,omitempty"`
	Kept    []keptRows `json:"kept"`

	version int64
}

// keptRows is what the record needs of one table besides its report.
type keptRows struct {
	// Attempt goes up each time that someone else's commit has come first.
	Attempt int `json:"attempt,omitempty"`
	// Results holds the keys of what the steps that are no jobs have stored.
	Results []string `json:"results,omitempty"`
	// Staged is the folder of the latest rewrite, and Refusals holds the runs whose failed rows were refused.
	Staged   string   `json:"staged,omitempty"`
	Refusals []string `json:"refusals,omitempty"`
	// Corrected is the folder of the table of that name, which has so many CorrectedValues.
	Corrected       string `json:"corrected,omitempty"`
	CorrectedValues int64  `json:"correctedValues,omitempty"`
	// Judged holds, by the ids of their runs, the checks whose failed rows could be corrected.
	Judged map[string]judged `json:"judged,omitempty"`
}

// judged is where a check's failed rows are among the new records.
type judged struct {
	// Run lists them, if there are any.
	Run string `json:"run,omitempty"`
	// Sample is the folder of a rewrite that has the first of them whole, or "". Partial says that there are more.
	Sample  string `json:"sample,omitempty"`
	Partial bool   `json:"partial,omitempty"`
}

func newRecord(id string, request Request, now time.Time, owner string) record {
	r := record{Owner: owner, Kept: make([]keptRows, len(request.Pipeline.Tables)), Load: load.Load{
		ID: id, Pipeline: request.Pipeline.Name, Status: run.Running, Stage: load.Extract,
		Trigger: request.Trigger, By: request.By, Options: request.Options, Started: now,
	}}
	if request.Notify && !request.Options.DryRun {
		r.Notify = request.Pipeline.Notify
	}
	for _, table := range request.Pipeline.Tables {
		r.Tables = append(r.Tables, newReport(table))
	}
	return r
}

func newReport(table load.Table) load.Report {
	return load.Report{Entity: table.Into, Mode: table.Mode, Version: -1, Checks: []load.Check{}, Cleaned: []load.Cleaning{}, Destinations: []string{}}
}

func folderOf(id string) string   { return load.Folder + "/" + id }
func stagingOf(id string) string  { return folderOf(id) + "/staging" }
func requestKey(id string) string { return stagingOf(id) + "/request.json" }

func shelf[T any](g Gate, partition string) store.Shelf[T] {
	return store.Shelf[T]{Records: g.Engine.Runs.Records, Partition: partition}
}

func (g Gate) loads() store.Shelf[record] { return shelf[record](g, "loads") }

// open lists the loads that have something left to do: to run, to be finished, to be told of, or to be cleared up.
func (g Gate) open() store.Shelf[struct{}] { return shelf[struct{}](g, "loads/open") }

func (g Gate) loadsOf(pipeline string) store.Shelf[struct{}] {
	return shelf[struct{}](g, "loads/of/"+store.Digest(store.FoldKey(pipeline)))
}

func (g Gate) create(ctx context.Context, r record) error {
	open, err := g.open().Storing(ctx, r.ID, store.AnyVersion, struct{}{})
	listed := open
	if listed.Partition = g.loadsOf(r.Pipeline).Partition; err != nil {
		return err
	}
	return g.loads().Put(ctx, r.ID, 0, r, open, listed)
}

func (g Gate) read(ctx context.Context, id string) (record, error) {
	found, err := g.loads().Get(ctx, id)
	if found.Value.version = found.Version; err != nil {
		err = fmt.Errorf("load %.60q: %w", id, err)
	}
	return found.Value, err
}

// write stores a record that has been read, with any other writes, or returns store.ErrConflict.
func (g Gate) write(ctx context.Context, r *record, others ...store.Write) error {
	err := g.loads().Put(context.WithoutCancel(ctx), r.ID, r.version, *r, others...)
	if err == nil {
		r.version++
	}
	return err
}

// save is write for an owner, to whom a conflict may mean that the load is no longer theirs.
func (g Gate) save(ctx context.Context, r *record, others ...store.Write) error {
	err := g.write(ctx, r, others...)
	if !errors.Is(err, store.ErrConflict) {
		return err
	} else if now, err := g.read(ctx, r.ID); err != nil {
		return err
	} else if now.Owner != r.Owner && now.version != r.version {
		return errOusted
	}
	return errWaiting
}

// Get returns a load, or store.ErrNotFound.
func (g Gate) Get(ctx context.Context, id string) (load.Load, error) {
	r, err := g.read(ctx, id)
	return r.Load, err
}

// List returns up to limit loads before the one with an id, the newest first: those of one pipeline, or all for "".
func (g Gate) List(ctx context.Context, pipeline, before string, limit int) ([]load.Load, error) {
	query := store.Query{Descending: true, After: before, Limit: limit}
	if pipeline == "" {
		page, err := g.loads().Page(ctx, query)
		loads := make([]load.Load, len(page))
		for i := range page {
			loads[i] = page[i].Value.Load
		}
		return loads, err
	}
	page, err := g.loadsOf(pipeline).Page(ctx, query)
	if err != nil {
		return nil, err
	}
	loads := make([]load.Load, len(page))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range page {
		group.Go(func() (err error) {
			loads[i], err = g.Get(ctx, page[i].Key)
			return err
		})
	}
	return loads, group.Wait()
}

// atOnce is how many requests are made side by side, since each is a round trip on AWS.
const atOnce = 16

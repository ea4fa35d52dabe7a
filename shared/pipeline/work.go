package pipeline

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
)

// work is one pass through a load's procedure.
type work struct {
	Gate
	Request
	record *record
	tables []*table
	temp   string
	// located holds the rows that keyed rules have failed, once they have been looked for.
	located map[auditOf]check.Positions
	// db is opened when it is first needed, since most passes only find that a job is still under way.
	db *duck.DB
}

// table is one of a load's tables on its way through the stages.
type table struct {
	*work
	load.Table
	index  int
	entity entity.Entity
	report *load.Report
	kept   *keptRows

	extracted
	// staged is the records as the steps so far have left them, and shaped as they are to be stored. Both are nil if none is new.
	staged *source.Table
	shaped *engine.Rewritten
	// validations holds the validate steps, each with what it is to see, or nil for the shaped records.
	validations []validation
	// unshaped is what the last step made, and feeders names those of its fields that may not be among the shaped ones.
	unshaped *source.Table
	feeders  []string
	// uncorrected is the records before the corrections of the checks that come after all changes.
	uncorrected *source.Table
	// applied holds the corrections that rewrites have applied, and unlocated the first that waits to learn which rows fail.
	applied         []target
	unlocated       *target
	numberedTargets int
	tally           tally
	// round stands for the corrections so far. It keeps apart the steps that follow from others.
	round string
	// failed says that a step has left nothing to go on with.
	failed bool
	checks []planned
	prepared
}

type validation struct {
	load.Validation
	step int
	// uncorrected is the input without its corrections.
	input, uncorrected *source.Table
}

func (g Gate) work(ctx context.Context, r *record) (err error) {
	w := &work{Gate: g, record: r}
	if err := g.Engine.ReadKept(ctx, requestKey(r.ID), &w.Request); err != nil {
		return fmt.Errorf("cannot read the load's staging: %w", err)
	} else if err := w.check(); err != nil {
		return err
	}
	if w.temp, err = os.MkdirTemp(g.Engine.Temp, "load-"); err != nil {
		return err
	}
	defer w.cleanUp()
	if err := w.lease(ctx); err != nil {
		return err
	}
	for {
		w.begin()
		if err = w.stages(ctx); errors.Is(err, errMoved) {
			w.located = nil
			continue
		} else if errors.Is(err, errLocated) {
			continue
		} else if err != nil && !errors.Is(err, errWaiting) && !errors.Is(err, errOusted) {
			_ = w.save(ctx, r) // The report says how far it came.
		}
		return err
	}
}

func (w *work) cleanUp() {
	if w.db != nil {
		w.db.Close()
	}
	_ = os.RemoveAll(w.temp)
}

// begin empties the reports, which the procedure fills in again.
func (w *work) begin() {
	w.tables = nil
	for i, definition := range w.Pipeline.Tables {
		kept := &w.record.Kept[i]
		w.record.Tables[i], *kept = newReport(definition), keptRows{Attempt: kept.Attempt, Results: kept.Results, Staged: kept.Staged}
		w.tables = append(w.tables, &table{
			work: w, Table: definition, index: i, entity: entity.Named(w.Entities, definition.Into), report: &w.record.Tables[i], kept: kept,
		})
	}
}

func (w *work) stages(ctx context.Context) error {
	for _, stage := range []struct {
		load.Stage
		do func(*table, context.Context) error
	}{{load.Extract, (*table).extract}, {load.Prepare, (*table).runSteps}, {load.Prepare, (*table).prepare}, {load.Validate, (*table).validate}} {
		if stage.Stage == load.Validate && slices.ContainsFunc(w.tables, func(t *table) bool { return t.failed }) {
			break
		} else if stage.Stage == load.Validate {
			if err := w.locate(ctx, w.tables...); err != nil {
				return err
			}
		}
		for _, t := range w.tables {
			if w.record.Stage = stage.Stage; t.failed {
				continue
			} else if err := stage.do(t, ctx); errors.Is(err, errStepFailed) {
				t.failed = true
			} else if err != nil {
				return fmt.Errorf("%s: %w", t.Into, err)
			}
		}
	}
	return w.conclude(ctx)
}

// conclude judges the load, and writes it if it has passed.
func (w *work) conclude(ctx context.Context) error {
	// All has been read. An open snapshot would keep a destination from adding a column to a table that was among it.
	w.Engine.Postgres.Close()
	outcome := w.verdict()
	passed := outcome.Status == run.Passed || outcome.Status == run.FailedModerate
	err := w.recordUses(ctx)
	for i := 0; i < len(w.tables) && err == nil && (!passed || w.Options.DryRun); i++ {
		err = w.tables[i].keepSamples(ctx)
	}
	switch {
	case err != nil:
	case passed && w.Options.DryRun:
		err = w.tryDestinations(ctx)
	case passed:
		err = w.commit(ctx)
	case w.record.Written > 0:
		outcome.Message += fmt.Sprintf("; someone else wrote to a table while the load was being committed, and %s had been by then", w.tables[w.record.Written-1].Into)
	}
	if err == nil && w.record.Written > 0 {
		err = w.deliver(ctx)
	}
	if err != nil {
		return err
	}
	ended := *w.record
	if ended.Committed = passed && !w.Options.DryRun; ended.Committed {
		ended.Stage = load.Finalize
	}
	if err := w.write(ctx, &ended, w.ending(&ended, outcome)...); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return errWaiting // The next pass finds out why.
}

// verdict is the worst status among the checks, and names those that have it.
func (w *work) verdict() run.Outcome {
	outcome := run.Outcome{Status: run.Passed}
	var faults []string
	for _, t := range w.tables {
		for _, c := range t.report.Checks {
			if worst := run.Worst(outcome.Status, cmp.Or(c.Status, run.Passed)); worst != outcome.Status {
				outcome.Status, faults = worst, nil
			}
			if c.Status == outcome.Status && c.Status != run.Passed {
				faults = append(faults, fmt.Sprintf("%s, %s: %s", t.Into, c.Name, c.Message))
			}
		}
	}
	const most = 3
	if len(faults) > most {
		faults = append(faults[:most], fmt.Sprintf("and %d more", len(faults)-most))
	}
	outcome.Message = strings.Join(faults, "; ")
	return outcome
}

func (w *work) now() time.Time { return cmp.Or(w.Options.Now, w.record.Started) }

func (w *work) skips(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return entity.IndexName(w.Options.Skip, name) >= 0 })
}

func (w *work) database(ctx context.Context) (_ *duck.DB, err error) {
	if w.db == nil {
		w.db, err = w.openDatabase(ctx, w.temp)
	}
	return w.db, err
}

func (w *work) openDatabase(ctx context.Context, dir string) (*duck.DB, error) {
	// Half, since the writers of Parquet files take memory beside it.
	db, err := duck.Open(ctx, duck.Options{Temp: dir, MemoryMiB: w.Engine.Limits.MemoryMiB / 2})
	if err != nil {
		return nil, err
	}
	return db, db.SetThreads(ctx, w.Engine.Limits.Threads)
}

func (w *work) reader(ctx context.Context) (*source.Reader, error) {
	db, err := w.database(ctx)
	return w.Engine.Reader(w.Dir, w.now(), db, w.temp), err
}

// folder returns that of one step of this attempt at the table.
func (t *table) folder(step string) string {
	return fmt.Sprintf("%s/%d-%d%s/%s", stagingOf(t.record.ID), t.index, t.kept.Attempt, t.round, step)
}

// once returns the stored result of a step, and takes the step only if there is none. A result counts from when the record names it,
// so of two passes that take a step at the same time, one is turned back.
func once[T any](ctx context.Context, t *table, step string, take func() (T, error)) (result T, _ error) {
	prefix := t.folder(step + "-")
	if i := slices.IndexFunc(t.kept.Results, func(key string) bool { return strings.HasPrefix(key, prefix) }); i >= 0 {
		err := t.Engine.ReadKept(ctx, t.kept.Results[i], &result)
		return result, err
	}
	key := prefix + rand.Text() + ".json"
	err := t.save(ctx, t.record) // So that the stage shows.
	if err == nil {
		result, err = take()
	}
	if err == nil {
		err = t.Engine.Keep(ctx, key, result)
	}
	if err != nil {
		return result, err
	}
	t.kept.Results = append(t.kept.Results, key)
	return result, t.save(ctx, t.record)
}

// execute returns the runs of a job on the table's entity once they have ended, and launches it if it has not been.
func (t *table) execute(ctx context.Context, step string, as entity.Entity, job engine.Job) ([]run.Run, error) {
	runs := make([]run.Run, len(job.Rules))
	for i, r := range job.Rules {
		job.Runs = append(job.Runs, run.DerivedID(t.record.Started, fmt.Sprint(t.folder(step), "/", i)))
		runs[i] = run.Run{
			ID: job.Runs[i], Name: r.Name, Entity: t.Into, Execution: t.Name(job.Runs[0]), Trigger: run.Pipeline, By: t.record.ID,
			Started: t.Engine.Clock(), Now: t.Options.Now, Rule: r,
		}
	}
	if ended, err := t.ended(ctx, job.Runs); !errors.Is(err, store.ErrNotFound) && !errors.Is(err, errWaiting) {
		return ended, err
	}
	job.ID, job.Dir, job.Entity, job.Now, job.Gating = runs[0].Execution, t.Dir, t.Into, t.now(), true
	job.Entities = slices.Clone(t.Entities)
	job.Entities[slices.IndexFunc(job.Entities, func(e entity.Entity) bool { return e.Name == t.Into })] = as
	job.Names = map[string][]string{t.Into: t.wantedNames()}
	if !slices.Equal(t.record.Runs, job.Runs) {
		t.record.Runs = job.Runs
		if err := t.save(ctx, t.record); err != nil {
			return nil, err
		}
	}
	if err := t.Engine.Runs.Start(ctx, runs...); err != nil {
		return nil, err
	} else if err := cmp.Or(t.Launch(ctx, job), context.Cause(ctx)); err != nil {
		return nil, err
	}
	return t.ended(ctx, job.Runs)
}

func (t *table) ended(ctx context.Context, ids []string) ([]run.Run, error) {
	runs, err := t.Engine.Runs.GetAll(ctx, ids)
	if err == nil && slices.ContainsFunc(runs, func(r run.Run) bool { return r.Status == run.Running }) {
		err = errWaiting
	}
	return runs, err
}

// wantedNames returns the words that may be names of the source's fields, by which a header is told from a title.
func (t *table) wantedNames() []string {
	rules := slices.Clone(t.Rules)
	for _, step := range t.Steps {
		for _, assignment := range step.Transform {
			rules = append(rules, rule.Rule{Entity: t.Into, Expression: assignment.SQL})
		}
	}
	for _, column := range t.Snapshot.Columns {
		rules = append(rules, rule.Rule{Entity: t.Into, Field: column.Name})
	}
	return check.Names(t.entity, rules)
}

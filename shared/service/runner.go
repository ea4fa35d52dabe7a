package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/assaydata/assay/events"
	"github.com/assaydata/assay/shared/notify"
	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// Runner runs the catalog's rules. Each execution has a ticket from before its runs are recorded until they have all ended and
// been told of. So after a crash at any moment, the tickets say what is left to do.
type Runner struct {
	*base
	notifier notify.Notifier
	// These spare one process's calls from racing each other. The store settles races between processes.
	dispatching, settling sync.Mutex
}

// ticket is an execution that the service has started, and not yet settled.
type ticket struct {
	Runs   []string  `json:"runs"`
	Opened time.Time `json:"opened"`
	Pool   string    `json:"pool,omitempty"`
	Debug  bool      `json:"debug,omitempty"`
	// Admitted is zero until the execution has a place in its pool.
	Admitted time.Time `json:"admitted,omitzero"`
	// Tables is what an outside job may feed. Such a run is in no pool.
	Tables []rule.ResultTable `json:"tables,omitempty"`
}

func (t ticket) waiting() bool { return t.Admitted.IsZero() && t.Tables == nil }

func (b *base) tickets() store.Shelf[ticket] {
	return store.Shelf[ticket]{Records: b.records, Partition: "tickets"}
}

func (b *base) project(d *store.Defined) *project.Project {
	return &project.Project{Dir: b.Dir, Entities: d.Entities.Values(), Rules: d.Rules.Values(), Pipelines: d.Pipelines.Values()}
}

// Started is the runs that a request has started, and what it left out.
type Started struct {
	Runs  []RunView
	Notes []string
	// Load is the id of the load that a pipeline's tick has started.
	Load string
}

// Start starts deployed rules, or else one draft, and returns at once.
func (s *Runner) Start(ctx context.Context, request Request) (Started, error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return Started{}, err
	}
	selection, draft, err := s.pick(ctx, d, request)
	if err != nil {
		return Started{}, err
	}
	if selection, err = selection.WithoutUnloaded(ctx, s.Engine); err != nil || len(selection.rules) == 0 {
		return Started{Notes: selection.Notes}, err
	}
	return s.start(ctx, d, selection, func(r *run.Run) {
		// What was true at another time says nothing of how the rule stands, and is no recovery.
		r.Draft, r.Trial = draft, r.Trial || request.Trigger == "" && !request.Now.IsZero()
	})
}

// start records and launches a run of each selected rule, once mark has said what sort it is.
func (s *Runner) start(ctx context.Context, d *store.Defined, selection Selection, mark func(*run.Run)) (Started, error) {
	runs, err := Checks{s.runs, s.Executor, s.Engine.Clock}.prepare(ctx, selection, func(r rule.Rule) string {
		return r.Entity + "\x00" + store.FoldKey(r.Args.Pool())
	})
	if err != nil {
		return Started{}, err
	}
	for i := range runs {
		runs[i].Rule = withInterpreter(d, runs[i].Rule)
		mark(&runs[i])
	}
	ctx = context.WithoutCancel(ctx)
	for _, together := range ByExecution(runs) {
		pool := store.FoldKey(together[0].Rule.Args.Pool())
		if err := s.open(ctx, together, ticket{Pool: pool, Debug: selection.request.Debug}); err != nil {
			return Started{}, fmt.Errorf("cannot record the runs: %w", err)
		}
	}
	if err := s.Dispatch(ctx); err != nil {
		slog.WarnContext(ctx, "runs wait for the next sweep", "error", err)
	}
	views, err := s.runViews(ctx, idsOf(runs))
	return Started{Runs: views, Notes: selection.Notes}, err
}

// StartOne is Start for the rule or draft with an id or a name.
func (s *Runner) StartOne(ctx context.Context, name string, request Request) (RunView, error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return RunView{}, err
	}
	kept, err := findRule(d, name)
	if err != nil {
		return RunView{}, err
	} else if kept.Value.Disabled {
		return RunView{}, refuse(Conflict, "%q is disabled: enable it first", kept.Value.Name)
	}
	request.Rules = []string{kept.Value.ID}
	started, err := s.Start(ctx, request)
	if err != nil {
		return RunView{}, err
	}
	return started.Runs[0], nil
}

// pick selects the rules of a request, and says whether that is a draft.
func (s *Runner) pick(ctx context.Context, d *store.Defined, request Request) (_ Selection, draft bool, _ error) {
	p := s.project(d)
	request.Rules = slices.Clone(request.Rules)
	for i, name := range request.Rules {
		kept, err := findRule(d, name)
		if err != nil {
			return Selection{}, false, refuseField(Invalid, "rules", "%v", err)
		}
		if request.Rules[i], draft = kept.Value.ID, kept.Draft; draft && len(request.Rules) > 1 {
			return Selection{}, draft, refuseField(Invalid, "rules", "%q is a draft, and a draft runs alone", kept.Value.Name)
		} else if draft {
			p.Rules = []rule.Rule{kept.Value}
		}
	}
	selection, err := Select(p, request)
	if err != nil {
		return selection, draft, err
	} else if request.Debug && !draft {
		return selection, draft, refuseField(Invalid, "debug", "debug runs are for drafts: duplicate the rule to get one")
	} else if err := invalid(checkPool(d, request.Args)); err != nil {
		return selection, draft, err
	}
	return selection, draft, s.vet(ctx, rule.Rule{Args: request.Args}, nil)
}

// open records the runs of one execution, after their ticket. A repeated request adds only what the first broke off before.
func (s *Runner) open(ctx context.Context, runs []run.Run, t ticket) error {
	var fresh []run.Run
	for _, r := range runs {
		if _, err := s.runs.Get(ctx, r.ID); errors.Is(err, store.ErrNotFound) {
			fresh = append(fresh, r)
		} else if err != nil {
			return err
		}
	}
	if t.Opened = s.Engine.Clock(); len(fresh) == 0 {
		return nil
	} else if t.Opened.Sub(fresh[0].Started) > StartingTime {
		return refuseField(Conflict, "key", "the first request with this key broke off, too long ago to be completed: give this one its own")
	}
	for id := runs[0].Execution; len(fresh) > 0; {
		held, err := s.tickets().Get(ctx, id)
		if errors.Is(err, store.ErrNotFound) {
			if len(fresh) < len(runs) {
				id = s.Executor.Name(fresh[0].ID)
			}
			t.Runs = idsOf(fresh)
			if held.Value, err = t, s.tickets().Put(ctx, id, 0, t); errors.Is(err, store.ErrConflict) {
				held, err = s.tickets().Get(ctx, id)
			}
		}
		if errors.Is(err, store.ErrNotFound) { // A twin of this request has seen it through.
			return nil
		} else if err != nil {
			return err
		} else if fresh, err = s.record(ctx, id, held.Value, fresh); err != nil {
			return err
		} else if len(fresh) > 0 {
			id = s.Executor.Name(fresh[0].ID)
		}
	}
	return nil
}

// record starts those of some runs that are on a ticket, and returns the rest.
func (s *Runner) record(ctx context.Context, execution string, t ticket, runs []run.Run) (rest []run.Run, _ error) {
	var listed []run.Run
	for _, r := range runs {
		if !slices.Contains(t.Runs, r.ID) {
			rest = append(rest, r)
			continue
		}
		r.Execution = execution
		listed = append(listed, r)
		slog.InfoContext(ctx, "run started", "run", r.ID, "execution", execution, "rule", r.Rule.ID, "trigger", r.Trigger, "by", r.By)
	}
	return rest, s.runs.Start(ctx, listed...)
}

// Settle closes an execution whose runs have all ended: it decides who is told, announces the runs, and lets in the next of the pool.
// It reports whether the execution was the service's, and does nothing to one that has runs still going.
func (s *Runner) Settle(ctx context.Context, execution string) (known bool, _ error) {
	ctx = context.WithoutCancel(ctx)
	known, err := s.settle(ctx, execution)
	if err != nil || !known {
		return known, err
	}
	return true, s.Dispatch(ctx)
}

func (s *Runner) settle(ctx context.Context, execution string) (known bool, _ error) {
	s.settling.Lock()
	defer s.settling.Unlock()
	t, err := s.tickets().Get(ctx, execution)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return true, err
	}
	runs, whole, err := s.runsOf(ctx, t)
	if err != nil || slices.ContainsFunc(runs, isRunning) || !whole && !s.abandoned(t.Value) {
		return true, err
	}
	if t.Value.Tables != nil {
		if err := (Outside{s}).discard(ctx, t.Value.Runs[0]); err != nil {
			return true, err
		}
	}
	if err := s.notifier.Judge(ctx, execution, runs); err != nil {
		return true, err
	} else if err := s.Events.Announce(ctx, runs); err != nil {
		return true, err
	}
	return true, store.RetryConflicts(ctx, func() error { return s.records.Commit(ctx, s.tickets().Removing(execution, store.AnyVersion)) })
}

func isRunning(r run.Run) bool { return r.Status == run.Running }

// runsOf returns a ticket's runs, and whether they have all been recorded yet.
func (s *Runner) runsOf(ctx context.Context, t store.Shelved[ticket]) (runs []run.Run, whole bool, err error) {
	runs, err = s.runs.GetAll(ctx, t.Value.Runs)
	if whole = !errors.Is(err, store.ErrNotFound); !whole {
		err = nil
	}
	// Of two processes that get one tick, both write a ticket, and the first to record the runs has them.
	return slices.DeleteFunc(runs, func(r run.Run) bool { return r.Execution != t.Key }), whole, err
}

// StartingTime is how long a start that has broken off may still be completed, by a second try of the request.
const StartingTime = 15 * time.Minute

func (s *Runner) abandoned(t ticket) bool { return s.Engine.Clock().Sub(t.Opened) > StartingTime }

// Held returns the executions that the home must not take for lost although it has never heard of them:
// those that wait, those that an outside job feeds, and those that are just being launched.
func (s *Runner) Held(ctx context.Context) (map[string]bool, error) {
	tickets, err := s.tickets().All(ctx)
	held := map[string]bool{}
	for _, t := range tickets {
		held[t.Key] = t.Value.Admitted.IsZero() || s.Engine.Clock().Sub(t.Value.Admitted) < StartingTime
	}
	return held, err
}

// sweep ends the runs that nothing else will, and settles the executions whose settling was cut short.
func (s *Runner) sweep(ctx context.Context) error {
	tickets, err := s.tickets().All(ctx)
	if err != nil {
		return err
	}
	var errs []error
	for _, t := range tickets {
		runs, whole, err := s.runsOf(ctx, t)
		switch {
		case err != nil:
		case !whole && s.abandoned(t.Value):
			err = s.Engine.FinishAll(ctx, idsOf(runs), run.Errored(errors.New("its start broke off: run it again")))
		case t.Value.Tables != nil && whole && slices.ContainsFunc(runs, isRunning):
			err = Outside{s}.expire(ctx, runs[0])
		case slices.ContainsFunc(runs, isRunning):
			continue
		}
		if err == nil {
			_, err = s.settle(ctx, t.Key)
		}
		errs = append(errs, err)
	}
	return errors.Join(append(errs, s.Dispatch(ctx))...)
}

// LogFinished logs the end of a run. Like the event, it leaves out the message, which can quote a record.
func LogFinished(ctx context.Context, r run.Run) {
	slog.InfoContext(ctx, events.RunFinishedType, "run", r.ID, "execution", r.Execution, "rule", r.Rule.ID, "entity", r.Entity,
		"status", r.Status, "checked", r.Checked, "failed", r.Failed, "trigger", r.Trigger, "seconds", r.Ended.Sub(r.Started).Seconds())
}

package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/service"
	"github.com/assaydata/assay/shared/store"
)

// ReconcileInput is the last state of an execution or of a load that has failed, or an event that says that one has stopped,
// or else a call to look at them all.
type ReconcileInput struct {
	LoadState
	Execution string                `json:"execution"`
	Error     failure               `json:"error"`
	Detail    struct{ Name string } `json:"detail"`
}

// Reconcile is the reconcile function. It returns how many executions it has closed.
func (h *Home) Reconcile(ctx context.Context, in ReconcileInput) (int, error) {
	return invoke(ctx, h, func(ctx context.Context) (int, error) {
		switch {
		case in.Load != "":
			return 1, h.stopLoad(ctx, in.LoadState, in.Error)
		case load.IsID(in.Detail.Name), quality.IsID(in.Detail.Name):
			return 0, h.Service().Sweep(ctx)
		case in.Execution != "":
			execution, err := h.executions().Get(ctx, in.Execution)
			if err != nil {
				return 0, unlessClosed(err)
			}
			return 1, h.close(ctx, execution, h.trouble(ctx, execution.ID, in.Error.Error))
		}
		closed, err := h.closeStopped(ctx, in.Detail.Name)
		if in.Detail.Name == "" {
			err = errors.Join(err, h.Service().Sweep(ctx))
		}
		return closed, err
	})
}

// closeStopped closes the executions that will do no more, or only the one with a name.
func (h *Home) closeStopped(ctx context.Context, name string) (closed int, _ error) {
	open, err := h.unfinished(ctx)
	if err != nil {
		return 0, err
	}
	// A ticket is written before its runs, so in this order none of theirs is missed.
	held, err := h.Service().Runner.Held(ctx)
	if err != nil {
		return 0, err
	}
	var errs []error
	for _, execution := range open {
		// Step Functions need not be asked about one that has never been launched.
		if name != "" && name != execution.ID || held[execution.ID] && execution.Job == "" {
			continue
		}
		outcome, err := h.fate(ctx, execution, held[execution.ID])
		if err == nil && outcome != nil {
			closed, err = closed+1, h.close(ctx, execution, *outcome)
		}
		errs = append(errs, err)
	}
	return closed, errors.Join(errs...)
}

// unlessClosed returns the error of looking for an open execution, unless a step has merely come after it was closed.
func unlessClosed(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// unfinished lists the open executions, and those whose start broke off after it had recorded their runs.
func (h *Home) unfinished(ctx context.Context) ([]store.Execution, error) {
	open, err := h.executions().List(ctx)
	if err != nil {
		return nil, err
	}
	running, err := h.Engine.Runs.Running(ctx)
	for _, r := range running {
		i := slices.IndexFunc(open, func(e store.Execution) bool { return e.ID == r.Execution })
		if i < 0 {
			i, open = len(open), append(open, store.Execution{ID: r.Execution, Started: r.Started})
		}
		if !slices.Contains(open[i].Runs, r.ID) {
			open[i].Runs = append(open[i].Runs, r.ID)
		}
	}
	return open, err
}

// fate returns the outcome for the runs that an execution has left without one, or nil if it may still give them one.
func (h *Home) fate(ctx context.Context, execution store.Execution, held bool) (*run.Outcome, error) {
	found, err := h.runs.describe(ctx, execution.ID)
	if absent := errors.Is(err, store.ErrNotFound); absent && (held || h.Engine.Clock().Sub(execution.Started) < service.StartingTime) {
		return nil, nil
	} else if absent {
		return new(run.Errored(errors.New("the run was recorded, but its execution never started: run it again"))), nil
	} else if err != nil {
		return nil, err
	}
	switch found.Status {
	case types.ExecutionStatusRunning:
		return h.stopIfAborted(ctx, execution)
	case types.ExecutionStatusAborted:
		return &run.Outcome{Status: run.Aborted, Message: "its execution was stopped in Step Functions"}, nil
	}
	return new(h.trouble(ctx, execution.ID, cmp.Or(aws.ToString(found.Error), "the execution ended as "+string(found.Status)))), nil
}

// stopIfAborted spares an execution whose runs have all been aborted its remaining, idle steps.
func (h *Home) stopIfAborted(ctx context.Context, execution store.Execution) (*run.Outcome, error) {
	for _, id := range execution.Runs {
		if r, err := h.Engine.Runs.Get(ctx, id); err != nil || r.Status != run.Aborted {
			return nil, err
		}
	}
	return &run.Outcome{Status: run.Aborted}, h.runs.stop(ctx, execution.ID, "Its runs were aborted.")
}

// trouble returns the outcome of a run whose execution has ended without a verdict for it.
func (h *Home) trouble(ctx context.Context, id, reason string) run.Outcome {
	if reason == "" {
		return run.Errored(errors.New("the execution ended without a verdict: run it again"))
	}
	_ = h.Engine.ReadJSON(ctx, troubleKey(id), &reason) // A step that crashed has left no words of its own.
	return run.Errored(fmt.Errorf("a step failed, and so did its retries (%s): run it again", reason))
}

// close ends the runs that have no verdict, announces them all, and clears up. It is the last thing to take the execution
// off the list, so a failure anywhere is made good by the next call.
func (h *Home) close(ctx context.Context, execution store.Execution, outcome run.Outcome) (err error) {
	defer func() {
		slog.InfoContext(ctx, "close", "execution", execution.ID, "runs", execution.Runs, "error", err)
	}()
	if err := h.executions().Open(ctx, execution); err != nil { // Its start may have broken off before that.
		return err
	}
	if err := h.Engine.End(ctx, engine.Job{ID: execution.ID, Runs: execution.Runs}, outcome); err != nil {
		return err
	}
	if err := h.settle(ctx, execution); err != nil {
		return err
	}
	return h.executions().Close(ctx, execution.ID)
}

// settle leaves an execution's end to the service. One from `assay check --stack` is not the service's, and is only announced.
func (h *Home) settle(ctx context.Context, execution store.Execution) error {
	if known, err := h.Service().Runner.Settle(ctx, execution.ID); err != nil || known {
		return err
	}
	runs, err := h.Engine.Runs.GetAll(ctx, execution.Runs)
	if err != nil {
		return err
	}
	return announcer{h}.Announce(ctx, runs)
}

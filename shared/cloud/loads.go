package cloud

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// loader implements service.Loader. A load's owner is the name of an execution of the load machine.
type loader struct{ home *Home }

// loadStartingTime is how long an owner may be unknown to Step Functions. No function that starts a load takes longer to do so.
const loadStartingTime = 3 * time.Minute

// Owner is new each time, since a name cannot be used again. It ends in the time, for Alive.
func (l loader) Owner(loadID string) string {
	return fmt.Sprintf("%s-%s-%d", loadID, strings.ToLower(rand.Text()[:6]), l.home.Engine.Clock().Unix())
}

func (l loader) Start(ctx context.Context, loadID, owner string) error {
	return l.home.loads.start(ctx, owner, LoadState{Load: loadID, Owner: owner})
}

func (l loader) Alive(ctx context.Context, owner string) (bool, error) {
	found, err := l.home.loads.describe(ctx, owner)
	if errors.Is(err, store.ErrNotFound) {
		named, _ := strconv.ParseInt(owner[strings.LastIndex(owner, "-")+1:], 10, 64)
		return l.home.Engine.Clock().Sub(time.Unix(named, 0)) < loadStartingTime, nil
	}
	return err == nil && found.Status == types.ExecutionStatusRunning, err
}

func (l loader) Launch(ctx context.Context, job engine.Job) error { return l.home.launch(ctx, job) }

// LoadState is what the states of the load machine pass on.
type LoadState struct {
	// Load is the id of a load, or of a recalculation or an impact preview.
	Load  string `json:"load"`
	Owner string `json:"owner"`
	// Waits counts those so far. Wait is the seconds of the next, and is absent when there is no more to do.
	Waits int `json:"waits,omitempty"`
	Wait  int `json:"wait,omitempty"`
}

// waiting returns the state for one more wait. They grow, so that a day of them fits in an execution's history.
func (s LoadState) waiting() LoadState {
	const perSecond, longest = 10, 60
	return LoadState{s.Load, s.Owner, s.Waits + 1, min(1+s.Waits/perSecond, longest)}
}

// Load is the load function.
func (h *Home) Load(ctx context.Context, state LoadState) (LoadState, error) {
	return invoke(ctx, h, func(ctx context.Context) (LoadState, error) {
		started, advance := time.Now(), h.Service().Gate.Advance
		if quality.IsID(state.Load) {
			advance = h.Service().Quality.Meter().Advance
		}
		done, err := advance(ctx, state.Load, state.Owner)
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		slog.InfoContext(ctx, "advance", "load", state.Load, "execution", state.Owner, "done", done, "seconds", time.Since(started).Seconds(), "error", err)
		if done {
			return LoadState{Load: state.Load, Owner: state.Owner}, err
		}
		return state.waiting(), err
	})
}

// failure is what a state has caught.
type failure struct{ Error, Cause string }

// reason prefers a function's own words, which Step Functions passes on as JSON.
func (f failure) reason() string {
	var said struct{ ErrorMessage string }
	_ = json.Unmarshal([]byte(f.Cause), &said)
	return fmt.Sprintf("%.500s", cmp.Or(said.ErrorMessage, f.Cause, f.Error))
}

// stopLoad takes a load from an execution that has given up on it.
func (h *Home) stopLoad(ctx context.Context, state LoadState, caught failure) error {
	cause := fmt.Errorf("a step failed, and so did its retries (%s)", caught.reason())
	if quality.IsID(state.Load) {
		return h.Service().Quality.Meter().Fail(ctx, state.Load, state.Owner, cause)
	}
	_, err := h.Service().Gate.Stop(ctx, state.Load, state.Owner, run.Errored(cause))
	return err
}

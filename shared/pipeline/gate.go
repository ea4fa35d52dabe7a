// Package pipeline is the gate: it stages a load, checks it with the engine's own rules, and commits all of it or none.
//
// A load is one procedure, in which every step stores its result or is a job of the engine, whose runs are its result.
// So any process can go on with a load by running that procedure from the top: what has been done is read back.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/notify"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// Gate runs loads. It is safe for concurrent use, also by many processes on one store.
type Gate struct {
	Engine *engine.Engine
	// Name names the execution that has a run.
	Name func(runID string) string
	// Launch starts a job. It may or may not wait for it, and may be called again for a job that it has started.
	Launch func(ctx context.Context, job engine.Job) error
	// Alive reports whether the owner of a load may still be working on it.
	Alive    func(ctx context.Context, owner string) (bool, error)
	Notifier notify.Notifier
}

// Request is all that a load goes by, from its start to its end.
type Request struct {
	Pipeline load.Pipeline   `json:"pipeline"`
	Entities []entity.Entity `json:"entities"`
	// Rules holds at least those that the pipeline names.
	Rules []rule.Rule `json:"rules"`
	// Corrections holds those that were enabled when the load started, from the oldest to the newest.
	Corrections []load.Correction `json:"corrections,omitempty"`
	// Dir is the folder to which sources are relative, or "" where they cannot be local.
	Dir     string       `json:"dir"`
	Options load.Options `json:"options"`
	Trigger run.Trigger  `json:"trigger"`
	By      string       `json:"by"`
	// Notify has the pipeline's recipients told. A dry run tells nobody.
	Notify bool `json:"notify"`
	// Token, if given, makes the request safe to repeat: requests with one token are the same load.
	Token string `json:"-"`
}

// Refusal is a request that cannot be met, or a load in the wrong state for it.
type Refusal struct{ rule.Problem }

func (r *Refusal) Error() string { return r.Message }

func refuse(key, format string, args ...any) error {
	return &Refusal{rule.Problem{Key: key, Message: fmt.Sprintf(format, args...)}}
}

func (r Request) rule(id string) rule.Rule {
	if i := slices.IndexFunc(r.Rules, func(other rule.Rule) bool { return other.ID == id }); i >= 0 {
		return r.Rules[i]
	}
	return rule.Rule{ID: id, Name: id}
}

// skippable lists the checks that a load could be let past.
func (r Request) skippable() []string {
	names := []string{schemaCheck, refusedCheck}
	for _, kind := range load.KnownChecks {
		names = append(names, string(kind))
	}
	for _, table := range r.Pipeline.Tables {
		for _, step := range table.Steps {
			for _, id := range cmp.Or(step.Validate, &load.Validation{}).Rules {
				names = append(names, r.rule(id).Name, id)
			}
		}
	}
	return names
}

func (r Request) check() error {
	if problems := r.Pipeline.Validate(r.Entities, r.Rules); len(problems) > 0 {
		return refuse("", "the pipeline %s no longer fits the project: %s", r.Pipeline.Name, problems[0].Message)
	} else if len(r.Options.Skip) > 0 && strings.TrimSpace(r.Options.Reason) == "" {
		return refuse("reason", "skipping a check needs a reason, for those who come after")
	}
	known := r.skippable()
	for _, name := range r.Options.Skip {
		if entity.IndexName(known, name) < 0 {
			return refuse("skip", "the pipeline has no check %.80q: it has %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// Open records a load, and does none of its work. own names the owner of the load with an id, who must then call Advance or Drive.
// fresh is false if an earlier request with the token has opened it.
func (g Gate) Open(ctx context.Context, request Request, own func(id string) string) (_ load.Load, fresh bool, _ error) {
	// A schedule has nobody to refuse, so its load is recorded, and ends in ERROR.
	if err := request.check(); err != nil && request.Trigger != run.Scheduled {
		return load.Load{}, false, err
	}
	now := g.Engine.Clock().UTC()
	id := run.NewID(now)
	if request.Token != "" {
		claim, err := g.Engine.Runs.Claim(ctx, "load\x00"+request.Pipeline.Name+"\x00"+request.Token, store.Claim{At: now, Digest: store.Digest(request.Options)})
		if err != nil {
			return load.Load{}, false, err
		} else if claim.Digest != store.Digest(request.Options) {
			return load.Load{}, false, refuse("key", "another request has had this key: give each its own")
		}
		now, id = claim.At, run.DerivedID(claim.At, request.Pipeline.Name+"\x00"+request.Token)
	}
	id = load.ID(id)
	if known, err := g.read(ctx, id); !errors.Is(err, store.ErrNotFound) {
		return known.Load, false, err
	}
	r := newRecord(id, request, now, own(id))
	if err := g.Engine.Keep(ctx, requestKey(id), request); err != nil {
		return r.Load, false, err
	}
	err := g.create(ctx, r)
	if errors.Is(err, store.ErrConflict) {
		known, err := g.read(ctx, id)
		return known.Load, false, err
	}
	return r.Load, true, err
}

var (
	// errWaiting means that a job is under way, or that another load holds a table.
	errWaiting = errors.New("the load has to wait")
	// errOusted means that the load has been ended, or has another owner.
	errOusted = errors.New("the load has been taken away")
)

// Advance does as much of a load as can be done without waiting, and reports whether there is no more for this owner to do.
// An error means that the call is worth repeating: any other failure ends the load.
func (g Gate) Advance(ctx context.Context, id, owner string) (done bool, _ error) {
	r, err := g.adopt(ctx, id, owner)
	if err == nil {
		err = g.work(ctx, &r)
	}
	switch {
	case errors.Is(err, errWaiting):
		return false, nil
	case err == nil || errors.Is(err, errOusted):
	case ctx.Err() != nil || errors.Is(err, store.ErrUnavailable) || r.Owner != owner:
		return false, err
	default:
		if _, err := g.Stop(ctx, id, owner, run.Errored(err)); err != nil {
			return false, err
		}
	}
	return true, g.close(ctx, id)
}

// Drive takes a load to its end, in a home whose Launch waits. If the context ends first, the load is stopped with its cause.
func (g Gate) Drive(ctx context.Context, id, owner string) (load.Load, error) {
	const pause, mostFailures = 200 * time.Millisecond, 4
	steady := context.WithoutCancel(ctx)
	for failures := 0; ; {
		done, err := g.Advance(ctx, id, owner)
		if err != nil {
			failures++
		}
		if !done && (ctx.Err() != nil || failures == mostFailures) {
			outcome := run.Errored(cmp.Or(context.Cause(ctx), err))
			if errors.Is(context.Cause(ctx), context.Canceled) {
				outcome = run.Outcome{Status: run.Aborted, Message: "interrupted"}
			}
			return g.Stop(steady, id, owner, outcome)
		} else if done { // If it could not be closed, the next sweep does that.
			return g.Get(steady, id)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause << failures):
		}
	}
}

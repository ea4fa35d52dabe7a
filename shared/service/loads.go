package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// Loads runs pipelines, and answers for their loads.
type Loads struct {
	*base
	gate pipeline.Gate
}

// Start starts a load of one of the catalog's pipelines, and returns at once. Requests with one key, unless that is "", are the same load.
func (s Loads) Start(ctx context.Context, name string, options load.Options, key string) (load.Load, error) {
	if key != "" { // Nobody can take the key of a tick, or of someone else.
		key = "key\x00" + Who(ctx).Name + "\x00" + key
	}
	return s.startDeployed(ctx, name, options, run.Manual, key)
}

func (s Loads) startDeployed(ctx context.Context, name string, options load.Options, trigger run.Trigger, token string) (load.Load, error) {
	request, err := s.deployed(ctx, name)
	if err != nil {
		return load.Load{}, err
	}
	request.Options, request.Trigger, request.Notify, request.Token = options, trigger, true, token
	return s.start(ctx, request)
}

// StartFrom is Start for a pipeline as a project's files give it. Its recipients are looked up in the catalog.
func (s Loads) StartFrom(ctx context.Context, p *project.Project, name string, options load.Options, notify bool) (load.Load, error) {
	request, err := requestFor(p, name)
	if err != nil {
		return load.Load{}, err
	}
	request.Options, request.Trigger, request.Notify = options, run.Manual, notify
	return s.start(ctx, request)
}

func requestFor(p *project.Project, name string) (pipeline.Request, error) {
	names := make([]string, len(p.Pipelines))
	for i := range p.Pipelines {
		names[i] = p.Pipelines[i].Name
	}
	i := entity.IndexName(names, name)
	if len(names) == 0 {
		return pipeline.Request{}, refuse(NotFound, "there is no pipeline %.80q: add one under `pipelines:` in the project file", name)
	} else if i < 0 {
		return pipeline.Request{}, refuse(NotFound, "there is no pipeline %.80q: the pipelines are %.500s", name, strings.Join(names, ", "))
	}
	// The other rules on its tables count too, since the fields that they name tell a file's header from a title.
	rules := slices.DeleteFunc(slices.Clone(p.Rules), func(r rule.Rule) bool { return !fills(p.Pipelines[i], r.Entity) })
	return pipeline.Request{Pipeline: p.Pipelines[i], Entities: p.Entities, Rules: rules, Dir: p.Dir}, nil
}

func (s Loads) deployed(ctx context.Context, name string) (pipeline.Request, error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return pipeline.Request{}, err
	}
	request, err := requestFor(s.project(d), name)
	request.Pipeline = withScripts(request.Pipeline, func(code *rule.Script) {
		setInterpreter(d, code)
		code.File = cmp.Or(code.File, "script"+code.Language.Extension())
	})
	for i, r := range request.Rules {
		request.Rules[i] = withInterpreter(d, r)
	}
	return request, err
}

func (s Loads) start(ctx context.Context, request pipeline.Request) (load.Load, error) {
	if request.Pipeline.Disabled && !request.Options.DryRun {
		return load.Load{}, refuse(Conflict, "the pipeline %s is disabled: enable it first, or make a dry run", request.Pipeline.Name)
	} else if len(request.Options.Skip) > 0 && !Who(ctx).Role.Covers(access.Admin) {
		return load.Load{}, refuseField(Forbidden, "skip", "only an admin may let a load past a check")
	}
	if err := s.addCorrections(ctx, &request); err != nil {
		return load.Load{}, err
	}
	// Once a load is recorded it must be started or stopped, whether or not the caller stays.
	ctx, request.By = context.WithoutCancel(ctx), Who(ctx).Name
	var owner string
	opened, fresh, err := s.gate.Open(ctx, request, func(id string) string {
		owner = s.Loader.Owner(id)
		return owner
	})
	if err != nil || !fresh {
		return opened, loadFault(err)
	}
	slog.InfoContext(ctx, "load started", "load", opened.ID, "pipeline", opened.Pipeline, "trigger", opened.Trigger, "by", opened.By)
	if err = s.logSkips(ctx, opened); err == nil {
		err = s.Loader.Start(ctx, opened.ID, owner)
	}
	if err != nil {
		return s.gate.Stop(ctx, opened.ID, owner, run.Errored(fmt.Errorf("it could not be started: %w", err)))
	}
	return opened, nil
}

// addCorrections gives a request the corrections as they now stand. Its load goes by those to its end.
func (s Loads) addCorrections(ctx context.Context, request *pipeline.Request) error {
	shelved, err := s.library.Read(ctx)
	request.Corrections = shelved.Enabled(request.Pipeline.Name)
	return err
}

func (s Loads) logSkips(ctx context.Context, l load.Load) error {
	if len(l.Skip) == 0 || l.DryRun {
		return nil
	}
	writes, err := store.Changes{Records: s.records}.Logging(ctx, store.Change{
		At: l.Started, By: l.By, Action: "skipped", Kind: "pipeline", Key: store.FoldKey(l.Pipeline), Fields: l.Skip, Note: l.ID + ": " + l.Reason,
	})
	if err != nil {
		return err
	}
	return s.records.Commit(ctx, writes...)
}

// loadFault takes a refusal that names no part of the request, or names its key, to be for the state of things.
func loadFault(err error) error {
	refusal, refused := errors.AsType[*pipeline.Refusal](err)
	switch {
	case !refused:
		return err
	case refusal.Key == "":
		return refuse(Conflict, "%s", refusal.Message)
	case refusal.Key == "key":
		return refuseField(Conflict, refusal.Key, "%s", refusal.Message)
	}
	return refuseField(Invalid, refusal.Key, "%s", refusal.Message)
}

// Get returns the load with an id, or else the newest load of the pipeline with that name.
func (s Loads) Get(ctx context.Context, name string) (load.Load, error) {
	if load.IsID(name) {
		if found, err := s.gate.Get(ctx, name); !errors.Is(err, store.ErrNotFound) {
			return found, err
		}
	}
	if name != "" {
		if newest, err := s.gate.List(ctx, name, "", 1); err != nil {
			return load.Load{}, err
		} else if len(newest) > 0 {
			return newest[0], nil
		}
	}
	return load.Load{}, refuse(NotFound, "there is no load %.80q here, and no pipeline of that name has run: `assay loads` lists them", name)
}

// List returns up to limit loads before the one with an id, the newest first: those of one pipeline, or all for "".
func (s Loads) List(ctx context.Context, pipelineName, before string, limit int) ([]load.Load, error) {
	return s.gate.List(ctx, pipelineName, before, limit)
}

// Abort ends the load that Get would return, unless it is writing.
func (s Loads) Abort(ctx context.Context, name string) (load.Load, error) {
	found, err := s.Get(ctx, name)
	if err != nil {
		return found, err
	}
	found, err = s.gate.Abort(ctx, found.ID, abortedBy(ctx))
	return found, loadFault(err)
}

// Test takes typed records through the steps of one of a pipeline's tables, or of the main one for "". It leaves nothing behind.
func (s Loads) Test(ctx context.Context, name, entityName string, records []map[string]any) (tried []load.Tried, _ error) {
	request, err := s.deployed(ctx, name)
	if err == nil {
		err = s.addCorrections(ctx, &request)
	}
	if err != nil {
		return nil, err
	}
	request.Trigger, request.By = run.Manual, Who(ctx).Name
	err = s.Scratch(ctx, func(g pipeline.Gate) (err error) {
		tried, err = g.Try(ctx, request, entityName, records)
		return err
	})
	return tried, loadFault(err)
}

// sweep stops the loads whose owners have died, and takes up those that have to be seen through.
func (s Loads) sweep(ctx context.Context) error {
	due, err := s.gate.Sweep(ctx)
	for i := 0; i < len(due) && !s.Brief; i++ {
		slog.InfoContext(ctx, "load resumed", "load", due[i])
		err = errors.Join(err, s.Loader.Start(ctx, due[i], s.Loader.Owner(due[i])))
	}
	return err
}

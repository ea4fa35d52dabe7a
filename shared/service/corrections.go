package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/store"
)

// Corrections keeps the amendments that loads make to failed values.
type Corrections struct{ loads Loads }

// Correction is one that stands, with what is known of its use.
type Correction struct {
	*pipeline.Saved
	// LastChanged is nil until a load has changed a row by it.
	LastChanged *pipeline.Use
	// RuleName is that of its rule. Idle says why no load would apply it, if that is for a change to its pipeline.
	RuleName, Idle string
}

// requests looks up each pipeline once.
type requests struct {
	loads Loads
	known map[string]pipeline.Request
	uses  map[string]map[string]pipeline.Use
}

func (s Corrections) requests() *requests {
	return &requests{s.loads, map[string]pipeline.Request{}, map[string]map[string]pipeline.Use{}}
}

func (r *requests) of(ctx context.Context, name string) (request pipeline.Request, err error) {
	request, known := r.known[name]
	if !known {
		if request, err = r.loads.deployed(ctx, name); err == nil {
			r.known[name] = request
		}
	}
	return request, err
}

// resolve returns a correction as it is stored, or else what is wrong with it.
func (r *requests) resolve(ctx context.Context, c load.Correction) (load.Correction, []rule.Problem, error) {
	if problems := c.Problems(); len(problems) > 0 {
		return c, problems, nil
	}
	request, err := r.of(ctx, c.Pipeline)
	if IsFault(err, NotFound) {
		return c, problemf("pipeline", "%v", err), nil
	} else if err != nil {
		return c, nil, err
	}
	c, problem := request.Resolve(c)
	if problem != nil {
		return c, []rule.Problem{*problem}, nil
	}
	return c, nil, nil
}

func (r *requests) lastChanged(ctx context.Context, c load.Correction) (_ *pipeline.Use, err error) {
	if r.uses[c.Pipeline] == nil {
		r.uses[c.Pipeline], err = r.loads.gate.Uses(ctx, c.Pipeline)
	}
	if use, used := r.uses[c.Pipeline][c.ID]; used {
		return &use, err
	}
	return nil, err
}

func (r *requests) describe(ctx context.Context, saved *pipeline.Saved) (Correction, error) {
	c := Correction{Saved: saved, RuleName: saved.Rule}
	_, problems, err := r.resolve(ctx, saved.Correction)
	if len(problems) > 0 {
		c.Idle = problems[0].Message
	}
	rules := r.known[saved.Pipeline].Rules
	if i := slices.IndexFunc(rules, func(known rule.Rule) bool { return known.ID == saved.Rule }); i >= 0 {
		if c.RuleName = rules[i].Name; rules[i].Disabled {
			c.Idle = "its rule is disabled"
		}
	}
	if err == nil {
		c.LastChanged, err = r.lastChanged(ctx, saved.Correction)
	}
	return c, err
}

// CorrectionQuery picks corrections. What is "" picks all.
type CorrectionQuery struct{ Pipeline, Rule, ID string }

func (q CorrectionQuery) has(c load.Correction) bool {
	same := func(wanted, text string) bool { return wanted == "" || store.FoldKey(wanted) == store.FoldKey(text) }
	return same(q.Pipeline, c.Pipeline) && same(q.Rule, c.Rule) && same(q.ID, c.ID)
}

// read returns the library, and gives a query the id of the rule that it names. A misspelled pipeline must not pass for one without corrections.
func (s Corrections) read(ctx context.Context, q *CorrectionQuery) (pipeline.Shelved, error) {
	shelved, err := s.loads.library.Read(ctx)
	if err != nil {
		return shelved, err
	} else if q.Rule != "" {
		if id, err := (Rules{s.loads.base}).ID(ctx, q.Rule, false); err == nil {
			q.Rule = id
		}
	}
	if q.Pipeline != "" && !slices.ContainsFunc(shelved.Log, func(l pipeline.Logged) bool { return entity.SameName(l.Pipeline, q.Pipeline) }) {
		_, err = s.loads.deployed(ctx, q.Pipeline)
	}
	return shelved, err
}

// List returns up to limit corrections after the one with an id, the oldest first.
func (s Corrections) List(ctx context.Context, q CorrectionQuery, after string, limit int) (list []Correction, _ error) {
	shelved, err := s.read(ctx, &q)
	known := s.requests()
	for saved := range shelved.After(after) {
		if err != nil || len(list) == limit {
			break
		} else if q.has(saved.Correction) {
			list = append(list, Correction{})
			list[len(list)-1], err = known.describe(ctx, saved)
		}
	}
	return list, err
}

// Get returns the correction with an id.
func (s Corrections) Get(ctx context.Context, id string) (Correction, error) {
	shelved, err := s.loads.library.Read(ctx)
	if err != nil {
		return Correction{}, err
	} else if saved := shelved.Find(id); saved != nil {
		return s.requests().describe(ctx, saved)
	}
	return Correction{}, noCorrection(id)
}

func noCorrection(id string) error {
	return refuse(NotFound, "there is no correction %.40q: `assay corrections list` has their ids", id)
}

// LogEntry is one line of the log of corrections. Number counts from 1.
type LogEntry struct {
	Number int
	pipeline.Logged
	LastChanged *pipeline.Use
}

// Log returns up to limit entries before the one with a number, or from the end for 0, the newest first.
func (s Corrections) Log(ctx context.Context, q CorrectionQuery, before, limit int) (entries []LogEntry, _ error) {
	shelved, err := s.read(ctx, &q)
	known, end := s.requests(), len(shelved.Log)+1
	for n := min(cmp.Or(before, end), end) - 1; n > 0 && len(entries) < limit && err == nil; n-- {
		if entry := (LogEntry{Number: n, Logged: shelved.Log[n-1]}); q.has(entry.Correction) {
			entry.LastChanged, err = known.lastChanged(ctx, entry.Correction)
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// Export returns the definitions of a pipeline's corrections, or of all for "". Their order is their age, which Import keeps.
func (s Corrections) Export(ctx context.Context, pipelineName string) ([]load.Correction, error) {
	q := CorrectionQuery{Pipeline: pipelineName}
	shelved, err := s.read(ctx, &q)
	list := []load.Correction{}
	for saved := range shelved.After("") {
		if c := saved.Correction; q.has(c) {
			c.ID = ""
			list = append(list, c)
		}
	}
	return list, err
}

func (s Corrections) vetting(ctx context.Context) (pipeline.Vetting, error) {
	parser, err := s.loads.sqlParser(ctx)
	return pipeline.Vetting{Gate: s.loads.gate, Parser: parser, Scratch: s.loads.Scratch}, err
}

// Preview tries a correction on the failed rows of its pipeline's last load, and saves nothing. With an id, it stands in for that one.
func (s Corrections) Preview(ctx context.Context, c load.Correction) (pipeline.Preview, error) {
	shelved, err := s.loads.library.Read(ctx)
	if err != nil {
		return pipeline.Preview{}, err
	} else if c.ID != "" && shelved.Find(c.ID) == nil {
		return pipeline.Preview{}, noCorrection(c.ID)
	}
	c.ID, c.Disabled = cmp.Or(c.ID, shelved.NewID(0)), false
	known := s.requests()
	resolved, err := s.vet(ctx, shelved, known, []load.Correction{c}, alone)
	if err != nil {
		return pipeline.Preview{}, err
	}
	vetting, err := s.vetting(ctx)
	if err != nil {
		return pipeline.Preview{}, err
	}
	request := known.known[c.Pipeline]
	request.Corrections = shelved.With(resolved).Enabled(request.Pipeline.Name)
	preview, err := vetting.Preview(ctx, request, resolved[0])
	return preview, detailsFault(loadFault(err))
}

// placer says where in a request the problems of the nth correction are.
type placer func(n int, problems []rule.Problem) []rule.Problem

func alone(_ int, problems []rule.Problem) []rule.Problem { return problems }

// mostProblems is as many as anyone reads.
const mostProblems = 20

// vet returns some corrections as they are to be stored, having compiled each among those that would stand beside it.
func (s Corrections) vet(ctx context.Context, shelved pipeline.Shelved, known *requests, list []load.Correction, place placer) ([]load.Correction, error) {
	resolved, ids := make([]load.Correction, len(list)), map[string]map[string]bool{}
	found := make([][]rule.Problem, len(list))
	for i, c := range list {
		var err error
		if resolved[i], found[i], err = known.resolve(ctx, c); err != nil {
			return nil, err
		} else if found[i] == nil && ids[resolved[i].Pipeline] == nil {
			ids[resolved[i].Pipeline] = map[string]bool{c.ID: true}
		} else if found[i] == nil {
			ids[resolved[i].Pipeline][c.ID] = true
		}
	}
	vetting, err := s.vetting(ctx)
	sound := slices.DeleteFunc(slices.Clone(resolved), func(c load.Correction) bool { return !ids[c.Pipeline][c.ID] })
	for i := range sound {
		sound[i].Disabled = false
	}
	with := shelved.With(sound)
	for name := range ids {
		request, other := known.of(ctx, name)
		if request.Corrections, err = with.Enabled(name), errors.Join(err, other); err != nil {
			return nil, err
		}
		problems, err := vetting.Vet(ctx, request, ids[name])
		if err != nil {
			return nil, loadFault(err)
		}
		for i, c := range resolved {
			if problem, bad := problems[c.ID]; bad {
				found[i] = []rule.Problem{problem}
			}
		}
	}
	var problems []rule.Problem
	for i := range found {
		problems = append(problems, place(i, found[i])...)
	}
	if len(problems) > mostProblems {
		problems = append(problems[:mostProblems], rule.Problem{Message: fmt.Sprintf("and %d more", len(problems)-mostProblems)})
	}
	return resolved, invalid(problems)
}

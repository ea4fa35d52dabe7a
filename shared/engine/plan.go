package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/source"
)

// Plan pins the sources, guesses from a sample how their values are spelled, and cuts them into batches.
// A source or a rule that cannot be used is no error here: Summarize reports it.
func (x *Execution) Plan(ctx context.Context) (Steps, error) {
	m := &manifest{}
	in := x.input(m)
	for _, name := range append([]string{x.job.Entity}, in.Referenced(ctx, x.db)...) {
		data := &check.Data{Table: &source.Table{Entity: name}}
		if table, err := x.list(ctx, name); !m.failed(ctx, data, err) {
			data.Table = table
		}
		m.Data = append(m.Data, data)
	}
	if err := x.confine(ctx, m); err != nil {
		return Steps{}, err
	}
	m.failed(ctx, m.Data[0], x.prune(ctx, m))
	for _, data := range m.Data {
		if e := entity.Named(in.Entities, data.Table.Entity); data.Err == "" {
			m.failed(ctx, data, x.reader.Open(ctx, e, data.Table, append(check.Names(e, in.Rules), x.job.Names[e.Name]...)))
		}
	}
	x.job.Rewrite.Loosen(m.Data[0].Table, entity.Named(in.Entities, in.Entity))
	program, err := x.resolveFields(ctx, m)
	if err != nil {
		return Steps{}, err
	}
	x.fetch(ctx, m, program)
	if x.cut(ctx, m); x.weigh(ctx, m, program) {
		x.cut(ctx, m)
	}
	for _, r := range program.Relations {
		x.sample(ctx, r)
	}
	return x.publish(ctx, m)
}

// list returns a table that the plan may change as it likes.
func (x *Execution) list(ctx context.Context, name string) (table *source.Table, _ error) {
	given := x.job.Tables[name]
	if given == nil {
		return x.reader.List(ctx, entity.Named(x.job.Entities, name))
	}
	text, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(text, &table)
	}
	return table, err
}

// resolveFields compiles the rules for the first time. Only if one misses a field, or needs them all,
// is it worth reading the whole of a source whose records each name their own.
func (x *Execution) resolveFields(ctx context.Context, m *manifest) (*check.Program, error) {
	program, err := check.Compile(ctx, x.db, x.input(m))
	if err != nil {
		return nil, err
	}
	changed := false
	if slices.ContainsFunc(program.Checks, func(c *check.Check) bool {
		_, absent := errors.AsType[*source.AbsentError](c.Err)
		return absent || c.AllFields
	}) {
		for _, data := range m.Data {
			searched, err := x.reader.Complete(ctx, data.Table)
			changed = m.failed(ctx, data, err) || searched || changed
		}
	}
	if changed {
		return check.Compile(ctx, x.db, x.input(m))
	}
	return program, nil
}

// fetch stages the rows and columns in use of the tables that are in a database.
func (x *Execution) fetch(ctx context.Context, m *manifest, program *check.Program) {
	for i, r := range program.Relations {
		if !r.Table.Unfetched() {
			continue
		}
		var where *source.Condition
		if i == 0 {
			where = r.Pushdown(ctx, x.db, x.job.Now)
		}
		m.failed(ctx, r.Data, x.reader.Fetch(ctx, r.Entity, r.Table, r.Fields, where))
	}
}

// sample makes the first guess at a relation's readings. A broken record is left for Map to find and place.
func (x *Execution) sample(ctx context.Context, r *check.Relation) {
	sampler := r.Sampler(r.Table.Sample())
	if len(sampler.Fields) > 0 && len(sampler.Table.Batches) > 0 {
		result, _ := x.scan(ctx, sampler, sampler.Table.Batches[0], &scanQuery{})
		r.Readings, _, _ = sampler.Settle(result.Evidence)
	}
}

// publish sets aside the rules that cannot run, and stores the plan as the next attempt.
func (x *Execution) publish(ctx context.Context, m *manifest) (Steps, error) {
	m.Attempt, m.Errors, m.Cutoffs = m.Attempt+1, map[int]string{}, nil
	if err := cmp.Or(m.interruption, x.findCutoffs(ctx, m)); err != nil {
		return Steps{}, err
	}
	program, err := x.compileSound(ctx, m)
	if err != nil {
		return Steps{}, err
	}
	dropUnneededBatches(m, program)
	m.Batches = m.firstBatch(len(m.Data))
	x.shareKeys(m, program)
	x.shareScripts(m, program)
	m.Merges = m.KeyShares + len(m.Scripts)
	m.Digest = ""
	text, err := json.Marshal(m)
	if err != nil {
		return Steps{}, err
	}
	x.manifest, x.program, m.Digest = m, program, fmt.Sprintf("%x", sha256.Sum256(text))
	return m.Steps, x.WriteJSON(ctx, x.key(m.Attempt, "manifest", 0), m)
}

// compileSound returns a program whose scans SQL accepts, so that one rule's mistake cannot sink the others.
func (x *Execution) compileSound(ctx context.Context, m *manifest) (*check.Program, error) {
	for {
		program, err := check.Compile(ctx, x.db, x.input(m))
		if err != nil {
			return nil, err
		}
		known := len(m.Errors)
		for i, c := range program.Checks {
			if err := cmp.Or(c.Err, x.tooLarge(c, func(r *check.Relation) int64 { return r.Table.LeastRows() })); err != nil {
				m.Errors[i] = err.Error()
			}
		}
		if len(m.Errors) > known {
			continue // The rules that failed half-way may have left views behind.
		}
		refusal := x.bind(ctx, program)
		if refusal == nil {
			return program, nil
		}
		if err := x.blame(ctx, m); err != nil {
			return nil, err
		} else if len(m.Errors) == known {
			return nil, refusal
		}
	}
}

// tooLarge refuses a rule that needs more rows at once than one step can take.
func (x *Execution) tooLarge(c *check.Check, rows func(*check.Relation) int64) error {
	if c.Err != nil || x.Limits.StepRows == 0 {
		return nil
	}
	var needed []*check.Probe
	if c.Records != nil {
		needed = c.Probes[1:]
	}
	for i := 0; c.Whole != nil && !c.Whole.Mergeable() && i < len(c.Whole.Tables); i++ {
		needed = append(needed, c.Whole.Tables[i].Probe)
	}
	for _, p := range needed {
		if r := p.Relation; rows(r) > x.Limits.StepRows && (c.Rule.Args.Limit() == 0 || p != c.Probes[0]) {
			return fmt.Errorf("the rule needs all of %s at once, and the limit for that is %d rows: "+
				"narrow the source, or use a kind of rule or an aggregate (count, sum, min, max, avg) that can be split", r.Entity.Name, x.Limits.StepRows)
		}
	}
	return nil
}

// blame tries each rule alone.
func (x *Execution) blame(ctx context.Context, m *manifest) error {
	for i := range x.job.Rules {
		if _, known := m.Errors[i]; known {
			continue
		}
		in := x.input(m)
		in.Rules, in.Errors, in.Cutoffs = in.Rules[i:i+1], nil, nil
		program, err := check.Compile(ctx, x.db, in)
		if err != nil {
			return err
		}
		if err := x.bind(ctx, program); err != nil {
			m.Errors[i] = "the rule's SQL, format or pattern cannot be used: " + err.Error()
		}
	}
	return context.Cause(ctx)
}

func (x *Execution) bind(ctx context.Context, program *check.Program) error {
	calls := x.db.Calls()
	defer calls.Close()
	for _, r := range program.Relations {
		if len(r.Probes) == 0 {
			continue
		}
		if err := x.db.Bind(ctx, judged(r, &check.Binding{Calls: calls}, source.NoRows(r.Fields))); err != nil {
			return err
		}
	}
	for _, c := range program.Checks {
		if c.Err == nil && c.Output != nil {
			_, _, _, err := x.outputs(ctx, c)
			return err
		}
	}
	return nil
}

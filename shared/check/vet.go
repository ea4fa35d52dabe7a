package check

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/source"
)

// Vet returns what a run would refuse in a rule's SQL before it had seen any data: what does not parse, or reaches too far.
func Vet(ctx context.Context, db *duck.DB, r rule.Rule, entities []entity.Entity, now time.Time) (problems []rule.Problem) {
	c, in := &compiler{ctx: ctx, db: db, now: now}, &Input{Entity: r.Entity, Entities: entities, Now: now}
	note := func(key string, err error) {
		if err != nil {
			problems = append(problems, rule.Problem{Key: key, Message: err.Error()})
		}
	}
	if filter := r.Args.Filter(); filter != "" {
		if _, err := c.parseFilter(filter); err != nil {
			note("args.filter", fmt.Errorf("the filter: %w", err))
		}
	}
	if r.Expression != "" {
		_, err := c.parseExpression(r.Expression)
		note("expression", err)
	}
	if r.Query != "" {
		if _, _, err := in.parseQuery(ctx, db, r.Query); err != nil {
			note("query", fmt.Errorf("the query: %w", err))
		}
	}
	return problems
}

// VetCorrections returns, by their ids, what is wrong with the corrections of a target in a table with some fields.
// An error says that the rule itself cannot be used there.
func VetCorrections(ctx context.Context, db *duck.DB, target Target, e entity.Entity, fields []source.Field, now time.Time) (map[string]rule.Problem, error) {
	table, rewrite := &source.Table{Entity: e.Name, Fields: slices.Clone(fields), Schema: fields}, &Rewrite{Correct: []Target{target}}
	rewrite.Loosen(table, e)
	c, err := newCompiler(ctx, db, Input{Entities: []entity.Entity{e}, Entity: e.Name, Now: now, Data: []*Data{{Table: table}}, Rewrite: rewrite})
	if err != nil {
		return nil, err
	}
	l, err := c.newLayer(target)
	if err != nil {
		return nil, err
	}
	problems := map[string]rule.Problem{}
	for _, a := range l.amendments {
		if a.problem != nil {
			problems[a.ID] = *a.problem
		}
	}
	return problems, context.Cause(ctx)
}

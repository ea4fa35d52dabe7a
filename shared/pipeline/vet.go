package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/delta"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/source"
)

// place is where in a pipeline a rule is judged.
type place struct {
	table, step int
	rule        rule.Rule
}

// places returns where the rules are that have a name or an id. The gate's not_null is in every table.
func (r Request) places(name string) (found []place) {
	for i, table := range r.Pipeline.Tables {
		if e := entity.Named(r.Entities, table.Into); entity.SameName(name, load.NotNull) {
			found = append(found, place{i, len(table.Steps), gateRule(table, e, nil)})
		}
		for step := range table.Steps {
			for _, id := range cmp.Or(table.Steps[step].Validate, &load.Validation{}).Rules {
				if known := r.rule(id); entity.SameName(id, name) || entity.SameName(known.Name, name) {
					found = append(found, place{i, step, known})
				}
			}
		}
	}
	return found
}

// Resolve returns a correction with its pipeline, entity and rule spelled as they are stored, or why it has no place in the pipeline.
func (r Request) Resolve(c load.Correction) (load.Correction, *rule.Problem) {
	problem := func(key, format string, args ...any) (load.Correction, *rule.Problem) {
		return c, &rule.Problem{Key: key, Message: fmt.Sprintf(format, args...)}
	}
	all := r.places(c.Rule)
	found := slices.DeleteFunc(slices.Clone(all), func(p place) bool { return c.Entity != "" && !entity.SameName(p.rule.Entity, c.Entity) })
	if len(all) == 0 {
		return problem("rule", "the pipeline %s validates no rule %.80q: a correction can name %s", r.Pipeline.Name, c.Rule, strings.Join(r.correctable(), ", "))
	} else if len(found) == 0 {
		return problem("entity", "the pipeline %s does not check %.80q by that rule", r.Pipeline.Name, c.Entity)
	} else if why := load.Uncorrectable(found[0].rule, entity.Named(r.Entities, found[0].rule.Entity)); why != "" {
		return problem("rule", "the rule %q cannot have corrections, since it %s", found[0].rule.Name, why)
	}
	first := found[0].rule
	found = slices.DeleteFunc(found, func(p place) bool {
		_, judged := load.Narrowed(p.rule, entity.Named(r.Entities, p.rule.Entity), c.Field)
		return !judged
	})
	switch {
	case len(found) == 0 && first.ID == load.NotNull:
		return problem("field", "the gate's not_null does not judge %.80q: where it is among the checks, it judges the key and the fields with `empty: false`", c.Field)
	case len(found) == 0:
		return problem("field", "the rule %q does not judge %.80q, so amending that would not mend its failures", first.Name, c.Field)
	case found[0].table != found[len(found)-1].table:
		return problem("entity", "more than one of the pipeline's tables has that check on %s: name the entity", c.Field)
	}
	c.Pipeline, c.Entity, c.Rule, c.Field = r.Pipeline.Name, found[0].rule.Entity, found[0].rule.ID, strings.TrimSpace(c.Field)
	return c, nil
}

func (r Request) correctable() []string {
	names := []string{load.NotNull}
	for _, table := range r.Pipeline.Tables {
		for _, step := range table.Steps {
			for _, id := range cmp.Or(step.Validate, &load.Validation{}).Rules {
				if known := r.rule(id); load.Uncorrectable(known, entity.Named(r.Entities, table.Into)) == "" {
					names = append(names, fmt.Sprintf("%q", known.Name))
				}
			}
		}
	}
	return names
}

// Vetting compiles corrections before they are saved, so that no load is the first to find a mistake in one.
type Vetting struct {
	Gate
	// Parser needs to reach nothing, and Scratch gives a gate that leaves nothing behind.
	Parser  *duck.DB
	Scratch func(context.Context, func(Gate) error) error
}

// Vet returns, by their ids, what is wrong with some corrections of a pipeline. The request has them, resolved, with all its others.
func (v Vetting) Vet(ctx context.Context, request Request, ids map[string]bool) (map[string]rule.Problem, error) {
	problems := map[string]rule.Problem{}
	groups := map[[2]string][]load.Correction{}
	for _, c := range request.Corrections {
		groups[[2]string{c.Entity, c.Rule}] = append(groups[[2]string{c.Entity, c.Rule}], c)
	}
	targets := 0
	for key, group := range groups {
		all, e := request.places(key[1]), entity.Named(request.Entities, key[0])
		at := slices.IndexFunc(all, func(p place) bool { return p.rule.Entity == e.Name })
		if at < 0 { // Its rule has left the pipeline.
			continue
		}
		for _, one := range targetsOf(all[at].rule, e, group) {
			if targets++; targets > load.MaxCorrectedRules {
				return nil, refuse("rule", "a pipeline has corrections for up to %d rules, counting not_null once for each field", load.MaxCorrectedRules)
			} else if err := v.vetTarget(ctx, request, all[at], one, ids, problems); err != nil {
				return nil, err
			}
		}
	}
	return problems, nil
}

// vetTarget tries first the fields that the project names, and looks at data only if those do not do.
func (v Vetting) vetTarget(ctx context.Context, request Request, at place, target check.Target, ids map[string]bool, into map[string]rule.Problem) error {
	if !slices.ContainsFunc(target.Corrections, func(c load.Correction) bool { return ids[c.ID] }) {
		return nil
	}
	definition := request.Pipeline.Tables[at.table]
	e, fields := entity.Named(request.Entities, definition.Into), namedFields(request, at)
	var problems map[string]rule.Problem
	var unusable error
	for _, more := range []func() []source.Field{
		func() []source.Field { return nil },
		func() []source.Field { return v.loadedFields(ctx, request, at.table) },
		func() []source.Field { return v.sourceFields(ctx, request, at.table) },
	} {
		fields = mergeFields(more(), fields)
		problems, unusable = check.VetCorrections(ctx, v.Parser, target, e, fields, v.Engine.Clock())
		if unusable == nil && !slices.ContainsFunc(target.Corrections, func(c load.Correction) bool { return ids[c.ID] && problems[c.ID].Key != "" }) {
			return nil
		}
	}
	for _, c := range target.Corrections {
		if ids[c.ID] && unusable != nil {
			into[c.ID] = rule.Problem{Key: "rule", Message: fmt.Sprintf("the rule %q cannot run: %v", at.rule.Name, unusable)}
		} else if problem, bad := problems[c.ID]; ids[c.ID] && bad {
			into[c.ID] = problem
		}
	}
	return context.Cause(ctx)
}

// mergeFields returns some fields, and those of others whose names they lack.
func mergeFields(fields, others []source.Field) []source.Field {
	for _, other := range others {
		if !slices.ContainsFunc(fields, func(field source.Field) bool { return entity.SameName(field.Name, other.Name) }) && other.Name != "" {
			fields = append(fields, other)
		}
	}
	return fields
}

// namedFields returns those that the project takes the records to have at some place.
func namedFields(request Request, at place) (fields []source.Field) {
	table := request.Pipeline.Tables[at.table]
	e := entity.Named(request.Entities, table.Into)
	names := slices.Concat(e.Key, e.FieldNames(), []string{e.Updated})
	if at.rule.Kind != rule.ForeignKey {
		names = slices.Concat(names, at.rule.Fields, []string{at.rule.Field})
	}
	for _, reference := range e.References {
		names = append(names, reference.Fields...)
	}
	for _, step := range table.Steps[:at.step] {
		for _, assignment := range step.Transform {
			names = append(names, assignment.Field)
		}
	}
	for _, name := range names {
		fields = append(fields, source.StoredField(name, "VARCHAR"))
	}
	return mergeFields(nil, fields)
}

// inspect calls f with one of a pipeline's tables, outside any load. What cannot be looked at has no fields to offer.
func (g Gate) inspect(request Request, index int, f func(*table) ([]source.Field, error)) []source.Field {
	temp, err := os.MkdirTemp(g.Engine.Temp, "load-")
	if err != nil {
		return nil
	}
	w := &work{Gate: g, Request: request, record: new(newRecord("", request, g.Engine.Clock(), "")), temp: temp}
	defer w.cleanUp()
	w.begin()
	fields, _ := f(w.tables[index])
	return fields
}

// loadedFields returns those that the newest load has staged, and those of the stored table.
func (v Vetting) loadedFields(ctx context.Context, request Request, index int) []source.Field {
	return v.inspect(request, index, func(t *table) (fields []source.Field, _ error) {
		if _, kept, err := v.lastLoad(ctx, request.Pipeline.Name, t.Into); err == nil {
			folders := []string{kept.Staged}
			for _, from := range kept.Judged {
				folders = append(folders, from.Sample)
			}
			for _, folder := range folders {
				if made, err := v.Engine.Rewritten(ctx, folder); err == nil && folder != "" {
					fields = mergeFields(fields, made.Table.Fields)
				}
			}
		}
		_, snapshot, err := t.stored(ctx)
		for i := 0; err == nil && i < len(snapshot.Columns); i++ {
			if column := snapshot.Columns[i]; column.Name != load.IngestedAt {
				fields = mergeFields(fields, []source.Field{source.StoredField(column.Name, column.SQL)})
			}
		}
		return fields, err
	})
}

// sourceFields returns those of the source, or of the last of its files.
func (v Vetting) sourceFields(ctx context.Context, request Request, index int) (fields []source.Field) {
	t := &table{work: &work{Request: request}, Table: request.Pipeline.Tables[index], extracted: extracted{Snapshot: &delta.Snapshot{}}}
	if t.entity = entity.Named(request.Entities, t.Into); !load.IsWeb(t.From.Source) {
		_ = v.Scratch(ctx, func(g Gate) (err error) {
			fields, err = g.Engine.Peek(ctx, request.Dir, t.from(), t.wantedNames())
			return err
		})
	}
	return fields
}

// lastLoad returns the newest load of a pipeline that has ended with records for an entity, and what it keeps of them.
func (g Gate) lastLoad(ctx context.Context, pipeline, entityName string) (record, keptRows, error) {
	const lookBack = 20
	loads, err := g.List(ctx, pipeline, "", lookBack)
	for _, l := range loads {
		if i, absent := TableIndex(l, entityName); absent == nil && err == nil && !l.Ended.IsZero() && l.Tables[i].Read > 0 {
			r, err := g.read(ctx, l.ID)
			if err != nil {
				return r, keptRows{}, err
			}
			return r, r.Kept[i], nil
		}
	}
	return record{}, keptRows{}, cmp.Or(err, errNoLoad)
}

var errNoLoad = errors.New("no load has read any records")

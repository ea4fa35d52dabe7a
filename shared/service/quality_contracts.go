package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/clean"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/store"
)

// Proposal is a change to a table's field contracts.
type Proposal struct {
	Fields  []entity.Field `json:"fields" maxItems:"1000" doc:"Each takes the place of the field with its name, and the others stay. A name alone removes a contract."`
	Missing *[]string      `json:"missing,omitempty" doc:"The entity's words for no value, if they are to change."`
}

func (p Proposal) check() (problems []rule.Problem) {
	names := entity.Entity{Fields: p.Fields}.FieldNames()
	for i, field := range p.Fields {
		own := clean.CheckContract(field)
		switch {
		case field.Name == "":
			own = problemf("name", "a field needs a name")
		case entity.IndexName(names[:i], field.Name) >= 0:
			own = problemf("name", "it is there twice")
		case field.Type != "" && !slices.Contains(entity.Types, field.Type):
			own = problemf("type", "`type` is %.80q: use one of %v", field.Type, entity.Types)
		}
		problems = append(problems, under(fmt.Sprintf("fields[%d]", i), field.Name, own)...)
	}
	return problems
}

// Preview starts to count the stored records that a proposal would give another state, and returns at once. It changes nothing.
// A proposal that could not be saved is refused, for the same reasons.
func (s Quality) Preview(ctx context.Context, name string, proposal Proposal) (quality.Task, error) {
	d, entry, err := s.find(ctx, name)
	if err != nil {
		return quality.Task{}, err
	} else if err := invalid(proposal.check()); err != nil {
		return quality.Task{}, err
	}
	proposed, all := entry.Value.Amended(proposal.Fields), d.Entities.Values()
	if proposal.Missing != nil {
		proposed.Missing = *proposal.Missing
	}
	all[slices.IndexFunc(all, func(e entity.Entity) bool { return e.Name == proposed.Name })] = proposed
	if err := invalid(checkEntity(s.base, d, proposed, all)); err != nil {
		return quality.Task{}, err
	}
	return s.start(ctx, quality.Request{Table: s.tableOf(d, entry.Value), Proposed: &proposed})
}

// Dependencies lists what depends on some of a table's fields or, given none, on any that the entity names.
func (s Quality) Dependencies(ctx context.Context, name string, fields []string) ([]quality.Dependency, error) {
	d, entry, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	} else if len(fields) == 0 {
		e := entry.Value
		e.Filter = "" // Not all its words are fields.
		fields = check.Names(e, nil)
	}
	project, found := quality.Project{Entities: d.Entities.Values(), Rules: d.Rules.Values(), Pipelines: d.Pipelines.Values()}, []quality.Dependency{}
	for _, field := range fields {
		found = append(found, project.Dependencies(entry.Value, entry.Value.Field(field).Name)...)
	}
	return found, nil
}

// redefinition returns what the change log keeps of an edit that gives an entity another definition, or nil for any other edit.
func redefinition(old, now any) *store.Redefinition {
	before, isEntity := old.(entity.Entity)
	after, _ := now.(entity.Entity)
	if !isEntity || quality.DefinitionID(before.Definition()) == quality.DefinitionID(after.Definition()) {
		return nil
	}
	return &store.Redefinition{Before: before.Definition(), After: after.Definition()}
}

// Revision is a definition that a table has had.
type Revision struct {
	Number     int               `json:"number" doc:"Counts from 1, the oldest."`
	ID         string            `json:"definitionId" doc:"The same whenever the definition is."`
	Current    bool              `json:"current"`
	At         time.Time         `json:"at,omitzero" doc:"Absent, as by is, for one from before the history was kept."`
	By         string            `json:"by,omitempty"`
	Note       string            `json:"note,omitempty"`
	Changed    []string          `json:"changed" doc:"The fields whose terms differ from those before."`
	Definition entity.Definition `json:"definition"`
}

// Revisions returns a table's definitions, the newest first.
func (s Quality) Revisions(ctx context.Context, name string) ([]Revision, error) {
	d, entry, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	changes, err := store.Changes{Records: s.records}.Redefinitions(ctx, d.Entities.Kind, entry.Key)
	var revisions []Revision
	last := entity.Definition{}
	add := func(definition entity.Definition, change store.Change) {
		if id := quality.DefinitionID(definition); id != quality.DefinitionID(last) {
			revisions = append(revisions, Revision{len(revisions) + 1, id, false, change.At, change.By, change.Note, definition.Changed(last), definition})
			last = definition
		}
	}
	for _, change := range slices.Backward(changes) {
		if change.Action != "created" {
			add(change.Redefined.Before, store.Change{})
		}
		add(change.Redefined.After, change)
	}
	if add(entry.Value.Definition(), store.Change{}); len(revisions) > 0 {
		revisions[len(revisions)-1].Current = true
	}
	slices.Reverse(revisions)
	return revisions, err
}

// Restore gives a table the definition with an id again, by an edit like any other. Given a version other than 0, the entity must be at it.
func (s Quality) Restore(ctx context.Context, name, id string, version int64) (store.Entry[entity.Entity], error) {
	revisions, err := s.Revisions(ctx, name)
	i := slices.IndexFunc(revisions, func(r Revision) bool { return r.ID == id })
	if err != nil {
		return store.Entry[entity.Entity]{}, err
	} else if i < 0 {
		return store.Entry[entity.Entity]{}, refuse(NotFound, "%.80s has never had a definition %.80q: `assay quality history` lists them", name, id)
	}
	kept, wanted := Settings[entity.Entity]{s.base, entities}, revisions[i].Definition
	return kept.put(ctx, name, "changed", "restored the definition "+id, func(e *editor) (store.Entry[entity.Entity], error) {
		entry, err := kept.find(e.Defined, name)
		present := entry.Value.Definition()
		if err == nil && version != 0 {
			err = current(entry, version, entry.Value.Name)
		}
		if err == nil && quality.DefinitionID(present) == id {
			err = refuse(Conflict, "%s has the definition %s already", entry.Value.Name, id)
		}
		entry.Value = entry.Value.Amended(wanted.Amendments(present))
		entry.Value.Missing = wanted.Missing
		return entry, err
	})
}

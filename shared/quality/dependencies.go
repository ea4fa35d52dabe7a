package quality

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
)

// Dependency is something that a change to a field's contract or type may affect.
type Dependency struct {
	Field string `json:"field"`
	Kind  string `json:"kind" enum:"entity,reference,rule,pipeline"`
	Name  string `json:"name" doc:"That of the entity, the rule or the pipeline."`
	ID    string `json:"id,omitempty" doc:"A rule's."`
	How   string `json:"how"`
}

// Project is all that can depend on a field.
type Project struct {
	Entities  []entity.Entity
	Rules     []rule.Rule
	Pipelines []load.Pipeline
}

// Dependencies lists what depends on one of an entity's fields. It errs on the side of listing:
// SQL counts if it has the name as a word, and code always does.
func (p Project) Dependencies(e entity.Entity, field string) (found []Dependency) {
	// A contract on contact.email is one on a part of contact.
	among := func(names ...string) bool {
		root, _ := entity.Root(field, names)
		return entity.IndexName(names, root) >= 0
	}
	add := func(holds bool, d Dependency) {
		if d.Field = field; holds && !slices.Contains(found, d) {
			found = append(found, d)
		}
	}
	add(among(e.Key...), Dependency{Kind: "entity", Name: e.Name, How: "its key has the field"})
	add(among(e.Updated), Dependency{Kind: "entity", Name: e.Name, How: "the field says when a record was updated"})
	add(among(check.Names(entity.Entity{Filter: e.Filter}, nil)...), Dependency{Kind: "entity", Name: e.Name, How: "its filter reads the field"})
	for _, other := range p.Entities {
		for _, reference := range other.References {
			add(other.Name == e.Name && among(reference.Fields...), Dependency{Kind: "reference", Name: reference.Entity, How: "the field refers to it"})
			add(reference.Entity == e.Name && among(e.Key...), Dependency{Kind: "reference", Name: other.Name, How: "its " + reference.Name + " refers to the field"})
		}
	}
	for _, r := range p.Rules {
		how := "it reads the field"
		if r.Kind == rule.Custom {
			how = "its code may read the field"
		}
		add(among(p.fieldsOf(r, e, field)...), Dependency{Kind: "rule", Name: r.Name, ID: r.ID, How: how})
	}
	for _, pipeline := range p.Pipelines {
		for _, table := range pipeline.Tables {
			for _, how := range uses(table, e.Field(field), among) {
				add(table.Into == e.Name, Dependency{Kind: "pipeline", Name: pipeline.Name, How: how})
			}
		}
	}
	return found
}

// fieldsOf returns the names that a rule may read in an entity. For one that may read any, that is the given field.
func (p Project) fieldsOf(r rule.Rule, e entity.Entity, field string) (names []string) {
	own := r.Entity == e.Name
	words := check.Names(entity.Entity{Name: e.Name}, []rule.Rule{r})
	if own || entity.IndexName(words, e.Name) >= 0 { // A query can read any entity.
		names = words
	}
	switch r.Kind {
	case rule.ForeignKey:
		references, _ := entity.Named(p.Entities, r.Entity).SelectReferences(r.Fields)
		for _, reference := range references {
			if own {
				names = append(names, reference.Fields...)
			}
			if reference.Entity == e.Name {
				names = append(names, e.Key...)
			}
		}
	case rule.Custom:
		includes, _ := r.Includes(p.Entities)
		for _, related := range includes.Related {
			own = own || related.Entity == e.Name
		}
	}
	switch {
	case !own:
	case r.Kind == rule.Custom || r.Kind == rule.Schema:
		names = append(names, field)
	case r.Kind == rule.Unique && len(r.Fields) == 0:
		names = append(names, e.Key...)
	case r.Kind == rule.Freshness && r.Field == "" || r.Args.Window() > 0:
		names = append(names, e.Updated)
	}
	return names
}

// uses says how the load of a table goes by a field's contract.
func uses(table load.Table, field entity.Field, among func(...string) bool) (how []string) {
	for i, step := range table.Steps {
		if step.Clean {
			how = append(how, fmt.Sprintf("step %d cleans it, with the policy %s", i+1, cmp.Or(field.Error, entity.Ignore)))
		} else if step.Script != nil {
			how = append(how, fmt.Sprintf("the script of step %d may read or set it", i+1))
		}
		for _, assignment := range step.Transform {
			if among(assignment.Field) {
				how = append(how, fmt.Sprintf("step %d sets it", i+1))
			} else if among(check.Names(entity.Entity{Filter: assignment.SQL}, nil)...) {
				how = append(how, fmt.Sprintf("step %d reads it", i+1))
			}
		}
	}
	if table.Has(rule.NotNull) && field.Required {
		how = append(how, "its not_null check wants a value")
	} else if table.Has(rule.NotNull) {
		how = append(how, "its not_null check would want a value under empty: false")
	}
	return append(how, "it stores the field in its declared type")
}

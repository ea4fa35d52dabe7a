package service

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
)

var pipelines = kind[load.Pipeline]{
	of:   func(d *store.Defined) store.Entries[load.Pipeline] { return d.Pipelines },
	name: func(p load.Pipeline) string { return p.Name },
	check: func(b *base, d *store.Defined, p load.Pipeline, _ []load.Pipeline) []rule.Problem {
		return slices.Concat(b.checkPipeline(p, d.Entities.Values(), d.Rules.Values()), checkRecipients(d, p.Notify), checkRuntimes(d, p))
	},
	mask:   maskPipeline,
	unmask: unmaskPipeline,
}

func (b *base) checkPipeline(p load.Pipeline, entities []entity.Entity, rules []rule.Rule) []rule.Problem {
	problems := append(project.CheckPipeline(p, entities, rules), checkNotifiedCount(p.Notify)...)
	for i, t := range p.Tables {
		problems = append(problems, under(fmt.Sprintf("loads[%d]", i), t.Into, b.checkSecrets(t))...)
	}
	return problems
}

func (b *base) checkSecrets(t load.Table) (problems []rule.Problem) {
	const remedy = "put it in a secret of the stack, and write ${NAME}"
	if b.NoSecrets && source.HoldsPassword(t.From.Source) {
		problems = problemf("from.source", "the source holds a password: %s", remedy)
	}
	for i, d := range t.Destinations {
		if b.NoSecrets && source.HoldsPassword(d.Postgres) {
			problems = append(problems, problemf(fmt.Sprintf("destinations[%d].postgres", i), "the destination holds a password: %s", remedy)...)
		}
	}
	headers := headersOf(t)
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if key := "from.paging.headers." + name; headers[name] == hidden {
			problems = append(problems, problemf(key, "a hidden header is kept only for the source that it was given for: write its value again")...)
		} else if b.NoSecrets && isSecretHeader(name, headers[name]) {
			problems = append(problems, problemf(key, "the header %.80q may be a secret: %s", name, remedy)...)
		}
	}
	return problems
}

func headersOf(t load.Table) map[string]string { return cmp.Or(t.From.Paging, &load.Paging{}).Headers }

// isSecretHeader takes any value that is written out for a secret, unless its header never carries one.
func isSecretHeader(name, value string) bool {
	return !load.Variable.MatchString(value) && entity.IndexName([]string{"Accept", "Accept-Language", "Content-Type", "User-Agent"}, name) < 0
}

// withTables returns a pipeline after changes to its tables, which leave the catalog's copy as it is.
func withTables(p load.Pipeline, change func(*load.Table)) load.Pipeline {
	p.Tables = slices.Clone(p.Tables)
	for i := range p.Tables {
		t := &p.Tables[i]
		if t.Steps, t.Destinations = slices.Clone(t.Steps), slices.Clone(t.Destinations); t.From.Paging != nil {
			t.From.Paging = new(*t.From.Paging)
			t.From.Paging.Headers = maps.Clone(t.From.Paging.Headers)
		}
		change(t)
	}
	return p
}

func withScripts(p load.Pipeline, change func(*rule.Script)) load.Pipeline {
	return withTables(p, func(t *load.Table) {
		for i, step := range t.Steps {
			if step.Script != nil {
				t.Steps[i].Script = new(*step.Script)
				change(t.Steps[i].Script)
			}
		}
	})
}

func maskPipeline(p load.Pipeline) load.Pipeline {
	return withTables(p, func(t *load.Table) {
		t.From.Source = maskAddress(t.From.Source)
		for i, d := range t.Destinations {
			t.Destinations[i].Postgres = maskAddress(d.Postgres)
		}
		for name, value := range headersOf(*t) {
			if isSecretHeader(name, value) {
				t.From.Paging.Headers[name] = hidden
			}
		}
	})
}

// unmaskPipeline gives a header back only to the address that had it, since sending it to another would be a way to read it.
func unmaskPipeline(edited, stored load.Pipeline) load.Pipeline {
	return withTables(edited, func(t *load.Table) {
		for _, old := range stored.Tables {
			if t.From.Source == maskAddress(old.From.Source) {
				t.From.Source = old.From.Source
			}
			for name, value := range headersOf(old) {
				if headersOf(*t)[name] == hidden && t.From.Source == old.From.Source {
					t.From.Paging.Headers[name] = value
				}
			}
			for _, d := range old.Destinations {
				for i := range t.Destinations {
					if t.Destinations[i].Postgres == maskAddress(d.Postgres) {
						t.Destinations[i].Postgres = d.Postgres
					}
				}
			}
		}
	})
}

func fills(p load.Pipeline, entityName string) bool {
	return slices.ContainsFunc(p.Tables, func(t load.Table) bool { return t.Into == entityName })
}

// rulesOf returns the ids of the rules in a pipeline's validate steps.
func rulesOf(p load.Pipeline) (ids []string) {
	for _, t := range p.Tables {
		for _, step := range t.Steps {
			ids = append(ids, cmp.Or(step.Validate, &load.Validation{}).Rules...)
		}
	}
	return ids
}

func scriptsOf(p load.Pipeline) (scripts []*rule.Script) {
	withScripts(p, func(code *rule.Script) { scripts = append(scripts, code) })
	return scripts
}

// checkRuntimes returns the runtimes that a pipeline's steps and rules name, and that nobody has declared.
func checkRuntimes(d *store.Defined, p load.Pipeline) (problems []rule.Problem) {
	scripts := scriptsOf(p)
	for _, id := range rulesOf(p) {
		found, _ := d.Rules.Find(id)
		scripts = append(scripts, found.Value.Script)
	}
	for _, code := range scripts {
		problems = append(problems, checkRuntime(d, "loads", code)...)
	}
	return problems
}

// pipelineThat names a pipeline that passes a test, or returns "".
func pipelineThat(d *store.Defined, test func(load.Pipeline) bool) string {
	for _, entry := range d.Pipelines.Live {
		if test(entry.Value) {
			return "the pipeline " + entry.Value.Name
		}
	}
	return ""
}

// brokenPipelines returns a problem for each pipeline that is sound now, and would not be with other entities and rules.
func brokenPipelines(d *store.Defined, entities []entity.Entity, rules []rule.Rule) (broken []rule.Problem) {
	for _, entry := range d.Pipelines.Live {
		p := entry.Value
		if problems := p.Validate(entities, rules); len(problems) > 0 && len(p.Validate(d.Entities.Values(), d.Rules.Values())) == 0 {
			broken = append(broken, problemf("", "it would break the pipeline %s: %s", p.Name, problems[0].Message)...)
		}
	}
	return broken
}

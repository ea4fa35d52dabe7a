package service

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/assistant"
	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/script/templates"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
)

// Authoring helps with a rule that has not been saved.
type Authoring struct {
	Rules
	runner *Runner
}

// Judge returns a rule as Create would save it, or as Update would in place of the one with an id, or else their Fault.
func (s Authoring) Judge(ctx context.Context, r rule.Rule, replacing string) (rule.Rule, error) {
	e, err := s.editor(ctx)
	if err != nil {
		return r, err
	} else if replacing == "" {
		_, err = s.create(ctx, e, r)
	} else if kept, absent := findRule(e.Defined, replacing); absent != nil {
		return r, absent
	} else {
		err = s.replace(ctx, e, kept, r, "", "")
	}
	if err != nil {
		return r, err
	}
	return e.edits[0].Entry.(store.Entry[rule.Rule]).Value, nil
}

// Preview starts a trial of a built-in rule, and saves no rule.
func (s Authoring) Preview(ctx context.Context, r rule.Rule) (RunView, error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return RunView{}, err
	} else if r.Kind == rule.Custom {
		return RunView{}, refuseField(Invalid, "kind", "a custom rule is tried as a draft: save it, and run that")
	}
	r.ID, r.Disabled, r.Notify, r.NotifyChangesOnly, r.NotifyModerate = "preview-"+run.NewID(s.Engine.Clock()), false, nil, false, false
	if r, err = s.admit(ctx, d, r, true); err != nil {
		return RunView{}, err
	}
	p := s.project(d)
	p.Rules = []rule.Rule{r}
	selection, err := Select(p, Request{Rules: []string{r.ID}})
	if err != nil {
		return RunView{}, err
	}
	started, err := s.runner.start(ctx, d, selection, func(made *run.Run) { made.Draft, made.Trial = true, true })
	if err != nil {
		return RunView{}, err
	}
	return started.Runs[0], nil
}

// FromTemplate saves a draft that works as it stands. Its notes say what was guessed.
func (s Authoring) FromTemplate(ctx context.Context, template string, language rule.Language, entityName, name string) (_ RuleView, notes []string, _ error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return RuleView{}, nil, err
	}
	found, err := templates.Find(template)
	if err != nil {
		return RuleView{}, nil, refuseField(Invalid, "template", "%v", err)
	} else if _, err := found.Code(language); err != nil {
		return RuleView{}, nil, refuseField(Invalid, "language", "%v", err)
	}
	e, exists := d.Entities.Find(entityName)
	if !exists {
		return RuleView{}, nil, refuseField(Invalid, "entity", "there is no entity %.80q", entityName)
	}
	draft, err := found.Draft(language, d.Entities.Values(), e.Value.Name, name)
	if err != nil {
		return RuleView{}, nil, refuseField(Invalid, "entity", "%v", err)
	}
	r, err := s.readDraft(d, draft)
	if r.ID = ""; err != nil {
		return RuleView{}, nil, err
	}
	saved, err := s.Create(ctx, r)
	return saved, draft.Notes, err
}

// readDraft reads a template's files as the project's loader does, so that both ways give the same rule.
func (s Authoring) readDraft(d *store.Defined, draft templates.Draft) (rule.Rule, error) {
	dir, err := os.MkdirTemp(s.Engine.Temp, "draft-")
	defer os.RemoveAll(dir)
	for _, file := range []templates.File{draft.Code, draft.Rule} {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, file.Name), []byte(file.Text), 0o600)
		}
	}
	if err != nil {
		return rule.Rule{}, err
	}
	return project.LoadRule(filepath.Join(dir, draft.Rule.Name), d.Entities.Values(), nil)
}

// KnownField is one that an entity declares, or that its source has.
type KnownField struct {
	Name string `json:"name"`
	// Type is the declared one, or else the stored one. It is "" for text that could be anything.
	Type        entity.Type `json:"type,omitempty"`
	Description string      `json:"description,omitempty"`
	Declared    bool        `json:"declared"`
	// doubtful marks a name from a first line that may be a record, since it has no field that the entity speaks of.
	doubtful bool
}

// Fields returns an entity's. If its source cannot be looked at, they are only those that it names, and unread says why.
func (s Authoring) Fields(ctx context.Context, name string) (fields []KnownField, unread string, _ error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return nil, "", err
	}
	found, exists := d.Entities.Find(name)
	if !exists {
		return nil, "", refuse(NotFound, "there is no entity %.80q", name)
	}
	e := found.Value
	var stored []source.Field
	if err := s.Scratch(ctx, func(g pipeline.Gate) (err error) {
		stored, err = g.Engine.Peek(ctx, s.Dir, e, check.Names(e, d.Rules.Values()))
		return err
	}); err != nil {
		unread = err.Error()
	}
	named := check.Named(e, nil)
	isNamed := func(field source.Field) bool { return entity.IndexName(named, field.Name) >= 0 }
	isHeader := slices.ContainsFunc(stored, isNamed)
	for _, name := range named {
		stored = append(stored, source.Field{Name: name})
	}
	for _, field := range stored {
		declared := e.Field(field.Name)
		if field.Name != load.IngestedAt && !slices.ContainsFunc(fields, func(other KnownField) bool { return entity.SameName(other.Name, field.Name) }) {
			doubtful := !isHeader && field.Stored == "" && !isNamed(field)
			fields = append(fields, KnownField{field.Name, cmp.Or(declared.Type, field.Stored), declared.Description, slices.Contains(e.Fields, declared), doubtful})
		}
	}
	return fields, unread, context.Cause(ctx)
}

// Suggest asks the assistant for a custom rule's code. It tells it of the entity and of those next to it, and of no record.
func (s Authoring) Suggest(ctx context.Context, r rule.Rule, wish string) (assistant.Suggestion, error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return assistant.Suggestion{}, err
	}
	found, exists := d.Entities.Find(r.Entity)
	own := found.Value
	switch {
	case s.Assistant.URL == "":
		return assistant.Suggestion{}, refuse(Conflict, "no assistant has been set up: an admin sets ASSAY_ASSISTANT_URL and ASSAY_ASSISTANT_MODEL")
	case strings.TrimSpace(wish) == "":
		return assistant.Suggestion{}, refuseField(Invalid, "wish", "say what the code should do")
	case r.Script == nil || !exists:
		return assistant.Suggestion{}, refuseField(Invalid, "rule", "the assistant needs a custom rule on an entity that exists")
	}
	fields, _, err := s.Fields(ctx, own.Name)
	if err != nil {
		return assistant.Suggestion{}, err
	}
	key, err := s.Engine.Secret(ctx, assistant.KeyName)
	if errors.Is(err, store.ErrUnavailable) { // Any other failure means that there is none.
		return assistant.Suggestion{}, err
	}
	suggestion, err := s.Assistant.Ask(ctx, key, assistant.Question{Wish: wish, Script: *r.Script, Args: r.Args, Tables: schemaAround(own, fields, d.Entities.Values())})
	if err != nil {
		return suggestion, refuse(Upstream, "%v", err)
	}
	return suggestion, nil
}

func schemaAround(own entity.Entity, fields []KnownField, all []entity.Entity) []assistant.Table {
	describe := func(e entity.Entity) assistant.Table {
		return assistant.Table{Name: e.Name, Description: e.Description, Key: e.Key, Updated: e.Updated, References: e.References}
	}
	tables := []assistant.Table{describe(own)}
	for _, field := range fields {
		if !field.doubtful {
			tables[0].Fields = append(tables[0].Fields, assistant.Field{Name: field.Name, Type: field.Type, Description: field.Description})
		}
	}
	refers := func(from, to entity.Entity) bool {
		return slices.ContainsFunc(from.References, func(r entity.Reference) bool { return r.Entity == to.Name })
	}
	for _, other := range all {
		if table := describe(other); other.Name != own.Name && (refers(own, other) || refers(other, own)) {
			for _, field := range other.Fields {
				table.Fields = append(table.Fields, assistant.Field{Name: field.Name, Type: field.Type, Description: field.Description})
			}
			tables = append(tables, table)
		}
	}
	return tables
}

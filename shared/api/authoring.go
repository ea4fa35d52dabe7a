package api

import (
	"context"
	"net/http"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/assistant"
	"github.com/assaydata/assay/shared/clean"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/script/templates"
	"github.com/assaydata/assay/shared/service"
	"github.com/assaydata/assay/shared/token"
)

// Vocabulary is all that a form can offer.
type Vocabulary struct {
	Kinds       []KindOfRule `json:"kinds"`
	Templates   []Template   `json:"templates"`
	Types       []string     `json:"types"`
	Tokens      []string     `json:"tokens"`
	Validations []string     `json:"validations"`
	Policies    []string     `json:"policies"`
	Assistant   bool         `json:"assistant" doc:"An admin has set up an assistant."`
	Dev         bool         `json:"dev" doc:"The server is in dev mode, so a seeded rule can be renamed and deleted."`
}

// KindOfRule says which keys a rule of one kind takes, besides those of every rule.
type KindOfRule struct {
	Kind        rule.Kind `json:"kind"`
	Description string    `json:"description"`
	Keys        []string  `json:"keys"`
	Required    []string  `json:"required"`
	TableLevel  bool      `json:"tableLevel"`
	Tolerates   bool      `json:"tolerates" doc:"It can have a tolerance."`
}

// Template is a starting point for a custom rule.
type Template struct {
	Name      string          `json:"name"`
	Title     string          `json:"title"`
	Summary   string          `json:"summary"`
	Languages []rule.Language `json:"languages"`
}

// TemplateChoice says which draft to make.
type TemplateChoice struct {
	Template string        `json:"template"`
	Language rule.Language `json:"language" enum:"python,javascript"`
	Entity   string        `json:"entity"`
	Name     string        `json:"name,omitempty" maxLength:"1000"`
}

// Drafted is a new draft, and what was guessed in it.
type Drafted struct {
	Rule  Rule     `json:"rule"`
	Notes []string `json:"notes"`
}

// Judgement is what saving a rule would come to.
type Judgement struct {
	Name     string       `json:"name" doc:"The name that it would have, or empty if it would be refused."`
	Problems []FieldError `json:"problems" doc:"One that is of no single key has an empty field."`
}

// KnownFields is those of an entity.
type KnownFields struct {
	Items  []service.KnownField `json:"items"`
	Unread string               `json:"unread,omitempty" doc:"Why its source could not be looked at, so that only the fields that it names are here."`
}

// Wish asks the assistant for code.
type Wish struct {
	Wish string     `json:"wish" maxLength:"10000" doc:"What the code should do, or do otherwise."`
	Rule Definition `json:"rule" doc:"The custom rule as it stands, saved or not."`
}

func (s *server) authoring() {
	const tag, viewer, analyst = "Writing rules", access.Viewer, access.Analyst
	handle(s, tag, route{pattern: "GET /vocabulary", id: "getVocabulary", role: viewer, summary: "List the kinds of rule, the templates, and the words of a contract"},
		func(context.Context, *none) (*body[Vocabulary], error) { return answer(s.vocabulary(), nil) })
	handle(s, tag, route{pattern: "GET /entities/{name}/fields", id: "listFields", role: viewer, summary: "List the fields that an entity declares, or that its source has"},
		func(ctx context.Context, in *NamePath) (*body[KnownFields], error) {
			fields, unread, err := s.Authoring.Fields(ctx, in.Name)
			return answer(KnownFields{convert(fields, same), unread}, err)
		})
	handle(s, tag, route{pattern: "POST /rule-check", id: "judgeRule", role: analyst, summary: "Say what would keep a rule from being saved, and save nothing"}, s.judgeRule)
	handle(s, tag, route{pattern: "POST /rule-preview", id: "previewRule", role: analyst, status: http.StatusAccepted, summary: "Start a trial of a built-in rule that is not saved"},
		func(ctx context.Context, in *body[Definition]) (*body[Run], error) {
			r, err := in.Body.Parse()
			if err != nil {
				return nil, err
			}
			return wholeRun(s.Authoring.Preview(ctx, r))
		})
	handle(s, tag, route{pattern: "POST /drafts", id: "draftFromTemplate", role: analyst, status: http.StatusCreated, summary: "Save a draft from a template"},
		func(ctx context.Context, in *body[TemplateChoice]) (*body[Drafted], error) {
			saved, notes, err := s.Authoring.FromTemplate(ctx, in.Body.Template, in.Body.Language, in.Body.Entity, in.Body.Name)
			whole, err := wholeRule(saved, err)
			return answer(Drafted{whole.Body, convert(notes, same)}, err)
		})
	handle(s, tag, route{pattern: "POST /assistant", id: "askAssistant", role: analyst, summary: "Ask the assistant for a custom rule's code. It is sent the schema, and no record"},
		func(ctx context.Context, in *body[Wish]) (*body[assistant.Suggestion], error) {
			r, err := in.Body.Rule.Parse()
			if err != nil {
				return nil, err
			}
			return answer(s.Authoring.Suggest(ctx, r, in.Body.Wish))
		})
}

func (s *server) vocabulary() Vocabulary {
	return Vocabulary{
		Kinds: convert(rule.Kinds(), func(k rule.Kind) KindOfRule {
			return KindOfRule{k, k.Description(), convert(k.Keys(), same), convert(k.Required(), same), k.TableLevel(), k.Tolerates()}
		}),
		Templates: convert(templates.All(), func(t templates.Template) Template { return Template{t.Name, t.Title, t.Summary, t.Languages} }),
		Types:     convert(entity.Types, func(t entity.Type) string { return string(t) }),
		Tokens:    token.Names(), Validations: clean.Validations(), Policies: clean.Policies(), Assistant: s.Assistant.URL != "", Dev: s.Dev,
	}
}

// judgeRule answers with a refusal as its result, since for a form that is being filled in it is the usual one.
func (s *server) judgeRule(ctx context.Context, in *struct {
	Replacing string `query:"replacing" doc:"The id of the rule that this is an edit of."`
	Body      Definition
}) (*body[Judgement], error) {
	r, err := in.Body.Parse()
	if err == nil {
		r, err = s.Authoring.Judge(ctx, r, in.Replacing)
	}
	if err == nil {
		return answer(Judgement{r.Name, []FieldError{}}, nil)
	}
	p := problemOf(ctx, err)
	if p.Status != http.StatusUnprocessableEntity && p.Status != http.StatusConflict {
		return nil, p
	} else if len(p.Errors) == 0 {
		p.Errors = []FieldError{{Message: p.Detail}}
	}
	return answer(Judgement{Problems: p.Errors}, nil)
}

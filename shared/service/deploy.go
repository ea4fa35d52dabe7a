package service

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/schedule"
	"github.com/assaydata/assay/shared/store"
)

// Deployment says what a draft becomes: a new rule with these settings or, with Replace, the new code of one that exists.
type Deployment struct {
	// Version, unless it is 0, is that of the draft as it was reviewed.
	Version int64 `json:"version,omitempty" doc:"The version of the draft that you have seen. A newer one is refused."`
	// Replace is the id or the name of a deployed custom rule.
	Replace        string `json:"replace,omitempty" doc:"The custom rule whose code and configuration to replace. It keeps all else."`
	ReplaceVersion int64  `json:"replaceVersion,omitempty" doc:"The version of that rule that you have seen. A newer one is refused."`

	ID                string             `json:"id,omitempty"`
	Name              string             `json:"name,omitempty" doc:"By default the draft's, as are the description, the schedule and the recipients."`
	Description       string             `json:"description,omitempty"`
	Schedule          *schedule.Schedule `json:"schedule,omitempty"`
	Notify            []string           `json:"notify,omitempty"`
	NotifyChangesOnly bool               `json:"notifyChangesOnly,omitempty"`
	NotifyModerate    bool               `json:"notifyModerate,omitempty"`
	Exactly           bool               `json:"exactly,omitempty" doc:"A description, a schedule or recipients that are left out are none, and not the draft's."`
}

// Deploy makes a rule of a draft, which stays for further work.
func (s Rules) Deploy(ctx context.Context, name string, how Deployment) (RuleView, error) {
	return s.change(ctx, func(e *editor) (string, error) {
		draft, err := findDraft(e.Defined, name)
		if err != nil {
			return "", err
		}
		r, note := draft.Value, "from "+draft.Key
		if err := current(draft.Entry, cmp.Or(how.Version, draft.Version), strconv.Quote(r.Name)); err != nil {
			return "", err
		} else if how.Replace != "" {
			return s.deployOver(ctx, e, r, how, note)
		}
		if how.Exactly {
			r.Description, r.Schedule, r.Notify, r.NotifyChangesOnly, r.NotifyModerate = "", nil, nil, false, false
		}
		r.ID, r.Name, r.Description = how.ID, cmp.Or(how.Name, r.Name), cmp.Or(how.Description, r.Description)
		r.Schedule = cmp.Or(how.Schedule, r.Schedule)
		if how.Notify != nil {
			r.Notify = how.Notify
		}
		r.NotifyChangesOnly, r.NotifyModerate = r.NotifyChangesOnly || how.NotifyChangesOnly, r.NotifyModerate || how.NotifyModerate
		return s.addRule(ctx, e, r, "deployed", note)
	})
}

// findDraft looks among the drafts first, since the rule that was deployed from one often has its name.
func findDraft(d *store.Defined, name string) (Kept, error) {
	drafts := *d
	drafts.Rules.Live = nil
	kept, err := findRule(&drafts, name)
	if other, absent := findRule(d, name); IsFault(err, NotFound) && absent == nil {
		return kept, refuse(Conflict, "%q is deployed already: duplicate it to get a draft", other.Value.Name)
	}
	return kept, err
}

func (s Rules) deployOver(ctx context.Context, e *editor, draft rule.Rule, how Deployment, note string) (string, error) {
	if how.ID+how.Name+how.Description != "" || how.Schedule != nil || how.Notify != nil || how.NotifyChangesOnly || how.NotifyModerate {
		return "", refuseField(Invalid, "replace", "a rule that is replaced keeps its name, description, schedule and recipients: leave them out")
	}
	target, err := findRule(e.Defined, how.Replace)
	if err != nil || target.Draft || target.Value.Kind != rule.Custom {
		return "", refuseField(Invalid, "replace", "there is no deployed custom rule %.80q", how.Replace)
	} else if err := current(target.Entry, cmp.Or(how.ReplaceVersion, target.Version), strconv.Quote(target.Value.Name)); err != nil {
		return "", err
	}
	r := target.Value
	r.Entity, r.Args, r.Script = draft.Entity, draft.Args, draft.Script
	return target.Key, s.replace(ctx, e, target, r, "replaced", note)
}

// Duplicate makes a draft from a custom rule or another draft. An empty name stands for a default.
func (s Rules) Duplicate(ctx context.Context, of, name string) (RuleView, error) {
	return s.change(ctx, func(e *editor) (string, error) {
		kept, err := findRule(e.Defined, of)
		old := kept.Value
		if err != nil {
			return "", err
		} else if old.Kind != rule.Custom {
			return "", refuse(Conflict, "%q is %s, and only custom rules have drafts", old.Name, old.Kind.Phrase())
		}
		return s.addDraft(ctx, e, rule.Rule{
			Name: cmp.Or(name, "Copy of "+old.Name), Description: old.Description, Entity: old.Entity, Kind: old.Kind, Args: old.Args, Script: old.Script,
		}, "from "+kept.Key)
	})
}

// Ensure makes a foreign key rule for each entity that has references and no such rule, and returns how many it made.
func (s Rules) Ensure(ctx context.Context, when *schedule.Schedule, includeExternal bool) (made int, _ error) {
	if when != nil {
		if err := when.Validate(); err != nil {
			return 0, refuseField(Invalid, "schedule", "%v", err)
		}
	}
	_, err := s.edit(ctx, func(e *editor) error {
		rules := e.Rules.Values()
		for _, of := range e.Entities.Values() {
			covered := slices.ContainsFunc(rules, func(r rule.Rule) bool { return r.Kind == rule.ForeignKey && r.Entity == of.Name })
			if covered || len(of.References) == 0 || of.IsExternal() && !includeExternal {
				continue
			}
			if _, err := s.addRule(ctx, e, rule.Rule{Entity: of.Name, Kind: rule.ForeignKey, Schedule: when}, "created", "by ensure"); err != nil {
				return err
			}
		}
		made = len(e.edits)
		return nil
	})
	return made, err
}

package service

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// Rules takes rules through their lives.
type Rules struct{ *base }

// Kept is a rule in the catalog.
type Kept struct {
	store.Entry[rule.Rule]
	Draft bool
}

func (k Kept) among(d *store.Defined) store.Entries[rule.Rule] {
	if k.Draft {
		return d.Drafts
	}
	return d.Rules
}

// findRule returns the rule or draft with an id, or else the deployed rule with that name, or else the only draft with it.
func findRule(d *store.Defined, name string) (Kept, error) {
	if entry, found := d.Rules.Find(name); found {
		return Kept{Entry: entry}, nil
	} else if entry, found := d.Drafts.Find(name); found {
		return Kept{entry, true}, nil
	}
	called := func(entry store.Entry[rule.Rule]) bool { return entity.SameName(entry.Value.Name, name) }
	// A rule that has left the files gives way to another with its name.
	for _, left := range []bool{false, true} {
		if i := slices.IndexFunc(d.Rules.Live, func(e store.Entry[rule.Rule]) bool { return called(e) && e.Left == left }); i >= 0 {
			return Kept{Entry: d.Rules.Live[i]}, nil
		}
	}
	switch i := slices.IndexFunc(d.Drafts.Live, called); {
	case i < 0:
		return Kept{}, refuse(NotFound, "there is no rule %.80q: `assay rules` lists them", name)
	case slices.ContainsFunc(d.Drafts.Live[i+1:], called):
		return Kept{}, refuse(Conflict, "several drafts are named %q: give the id of one", name)
	default:
		return Kept{d.Drafts.Live[i], true}, nil
	}
}

// change edits the catalog, and returns the rule with the key that the edit gives.
func (s Rules) change(ctx context.Context, f func(*editor) (key string, err error)) (RuleView, error) {
	var key string
	d, err := s.edit(ctx, func(e *editor) (err error) {
		key, err = f(e)
		return err
	})
	if err != nil {
		return RuleView{}, err
	}
	return s.view(ctx, d, key)
}

// changeRule is change for a rule that exists.
func (s Rules) changeRule(ctx context.Context, name string, f func(*editor, Kept) error) (RuleView, error) {
	return s.change(ctx, func(e *editor) (string, error) {
		kept, err := findRule(e.Defined, name)
		if err != nil {
			return "", err
		}
		return kept.Key, f(e, kept)
	})
}

// Create saves a custom rule as a draft, and deploys one of any other kind.
func (s Rules) Create(ctx context.Context, r rule.Rule) (RuleView, error) {
	return s.change(ctx, func(e *editor) (string, error) { return s.create(ctx, e, r) })
}

func (s Rules) create(ctx context.Context, e *editor, r rule.Rule) (string, error) {
	if r.Disabled {
		return "", refuseField(Invalid, "disabled", "a new rule is enabled: disable it afterwards, with a reason")
	} else if r.Kind == rule.Custom {
		return s.addDraft(ctx, e, r, "")
	}
	return s.addRule(ctx, e, r, "created", "")
}

func (s Rules) addDraft(ctx context.Context, e *editor, r rule.Rule, note string) (string, error) {
	if r.ID != "" {
		return "", refuseField(Invalid, "id", "a draft is given its id: leave it out, and choose one when you deploy")
	}
	r.ID = "draft-" + run.NewID(e.at)
	r, err := s.admit(ctx, e.Defined, r, true)
	if err != nil {
		return "", err
	}
	save(e, e.Drafts, store.Entry[rule.Rule]{Key: r.ID, Value: r}, "created", note)
	return r.ID, hasRoom(e.Drafts, 1)
}

func (s Rules) addRule(ctx context.Context, e *editor, r rule.Rule, action, note string) (_ string, err error) {
	if r.ID == "" {
		if r.ID, err = s.freshID(ctx, e, r.WithDefaults().ID); err != nil {
			return "", err
		}
	} else if e.hasID(r.ID) {
		return "", refuseField(Conflict, "id", "another rule has the id %q: choose another, or leave it out", r.ID)
	}
	if r, err = s.admit(ctx, e.Defined, r, false); err != nil {
		return "", err
	}
	entry := e.Rules.Stored(store.FoldKey(r.ID))
	entry.Value, entry.Since = r, e.at
	save(e, e.Rules, entry, action, note)
	return entry.Key, hasRoom(e.Rules, len(e.edits))
}

func (e *editor) hasID(id string) bool {
	_, deployed := e.Rules.Find(id)
	_, drafted := e.Drafts.Find(id)
	return deployed || drafted || slices.ContainsFunc(e.edits, func(edit store.Edit) bool { return edit.Key == store.FoldKey(id) })
}

// freshID returns an id like the wanted one that no rule has or has had, since a new rule must not take over an old one's history.
func (s Rules) freshID(ctx context.Context, e *editor, wanted string) (string, error) {
	const room = 58
	for id, n := wanted, 2; ; n++ {
		if !e.hasID(id) && e.Rules.Stored(store.FoldKey(id)).Version == 0 {
			if runs, err := s.runs.List(ctx, store.RunQuery{RuleID: id, Limit: 1}); err != nil || len(runs) == 0 {
				return id, err
			}
		}
		stem := []rune(wanted)
		id = string(stem[:min(len(stem), room)]) + "-" + strconv.Itoa(n)
	}
}

// Update replaces the definition of a rule or a draft, if that is still at a version.
func (s Rules) Update(ctx context.Context, name string, version int64, r rule.Rule) (RuleView, error) {
	return s.changeRule(ctx, name, func(e *editor, kept Kept) error {
		if err := current(kept.Entry, version, strconv.Quote(kept.Value.Name)); err != nil {
			return err
		}
		return s.replace(ctx, e, kept, r, "changed", "")
	})
}

func (s Rules) replace(ctx context.Context, e *editor, kept Kept, r rule.Rule, action, note string) (err error) {
	old := kept.Value
	switch {
	case r.ID != "" && r.ID != old.ID:
		return refuseField(Invalid, "id", "a rule's history goes by its id, so that cannot change")
	case (r.Kind == rule.Custom) != (old.Kind == rule.Custom):
		return refuseField(Invalid, "kind", "a rule cannot change between custom and built in: make a new one")
	case r.Disabled && !old.Disabled:
		return refuseField(Invalid, "disabled", "disabling needs a reason, and has a request of its own")
	}
	r.ID, r.Disabled = old.ID, old.Disabled
	if r.Name == "" {
		r.Name = old.Name
	}
	if r.Name != old.Name {
		err = s.unseeded(kept, "name", "renamed")
	} else if r.Description != old.Description {
		err = s.unseeded(kept, "description", "given another description")
	}
	if err != nil {
		return err
	} else if kept.Value, err = s.admit(ctx, e.Defined, r, kept.Draft); err != nil {
		return err
	}
	rules := append(slices.DeleteFunc(e.Rules.Values(), func(other rule.Rule) bool { return other.ID == old.ID }), kept.Value)
	if err := invalid(brokenPipelines(e.Defined, e.Entities.Values(), rules)); err != nil {
		return err
	}
	save(e, kept.among(e.Defined), kept.Entry, action, note)
	return nil
}

// unseeded refuses what only the files may do to a rule that comes from them.
func (s Rules) unseeded(kept Kept, key, what string) error {
	if kept.Seed == "" || s.Dev {
		return nil
	}
	return refuseField(Conflict, key, "%q comes from %s, so it can only be %s there", kept.Value.Name, kept.File, what)
}

// Delete removes a rule or a draft, and its schedule. Its runs stay in the history.
func (s Rules) Delete(ctx context.Context, name string) error {
	_, err := s.edit(ctx, func(e *editor) error {
		kept, err := findRule(e.Defined, name)
		if err != nil {
			return err
		} else if user := pipelineThat(e.Defined, func(p load.Pipeline) bool { return slices.Contains(rulesOf(p), kept.Value.ID) }); user != "" {
			return refuse(Conflict, "%s needs %q: change that first", user, kept.Value.Name)
		}
		remove(e, kept.among(e.Defined), kept.Entry)
		return s.unseeded(kept, "", "deleted")
	})
	return err
}

func deployed(kept Kept, what string) error {
	if kept.Draft {
		return refuse(Conflict, "%q is a draft, and only a deployed rule can be %s", kept.Value.Name, what)
	}
	return nil
}

// Disable stops a rule's runs, and takes it out of its entity's health.
func (s Rules) Disable(ctx context.Context, name, reason string) (RuleView, error) {
	return s.changeRule(ctx, name, func(e *editor, kept Kept) error {
		if kept.Value.Disabled, kept.Reason = true, strings.TrimSpace(reason); kept.Reason == "" {
			return refuseField(Invalid, "reason", "say why the rule is disabled, for those who come after")
		}
		save(e, e.Rules, kept.Entry, "disabled", kept.Reason)
		return deployed(kept, "disabled")
	})
}

// Enable undoes Disable.
func (s Rules) Enable(ctx context.Context, name string) (RuleView, error) {
	return s.changeRule(ctx, name, func(e *editor, kept Kept) error {
		if !kept.Value.Disabled {
			return deployed(kept, "enabled")
		} else if problems := kept.Value.Validate(e.Entities.Values()); len(problems) > 0 {
			return refuse(Conflict, "%q could not run: %s", kept.Value.Name, problems[0].Message)
		}
		kept.Value.Disabled, kept.Reason, kept.Left = false, "", false
		if err := checkUnique(e.Defined, kept.Value); err != nil {
			return err
		}
		save(e, e.Rules, kept.Entry, "enabled", "")
		return nil
	})
}

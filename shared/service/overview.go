package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// State is where a rule is in its life.
type State string

// The states. Deployed is only for queries, and selects the first two.
const (
	Enabled  State = "enabled"
	Disabled State = "disabled"
	Draft    State = "draft"
	Deployed State = "deployed"
)

// State returns the rule's.
func (k Kept) State() State {
	if k.Draft {
		return Draft
	} else if k.Value.Disabled {
		return Disabled
	}
	return Enabled
}

// owns reports whether a run under a rule's id was its own: not one on another entity, or of an earlier rule with the id.
func (k *Kept) owns(entityName string, started time.Time) bool {
	return entityName == k.Value.Entity && !started.Before(k.Since)
}

// held returns a standing that the rule owns, but without a pass that was won before an edit. A failure stays in sight.
func (k *Kept) held(standing run.Standing) run.Standing {
	if !k.owns(standing.Entity, standing.Started) {
		return run.Standing{}
	}
	if standing.Status == run.Passed && standing.Digest != k.Value.Digest() {
		standing.Status = run.AwaitingRun
	}
	return standing
}

// RuleView is a rule as its latest run left it.
type RuleView struct {
	Kept
	Status run.Status
	// Last is nil for a rule that has never run.
	Last *RunView
	// Edited says that what the rule checks has changed since.
	Edited bool
}

// Get returns the rule or draft with an id or a name.
func (s Rules) Get(ctx context.Context, name string) (RuleView, error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return RuleView{}, err
	}
	return s.view(ctx, d, name)
}

// ID returns that of the rule or draft with a name. For a deployment, drafts come first.
func (s Rules) ID(ctx context.Context, name string, deploying bool) (string, error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return "", err
	}
	find := findRule
	if deploying {
		find = findDraft
	}
	kept, err := find(d, name)
	return kept.Value.ID, err
}

func (s Rules) view(ctx context.Context, d *store.Defined, name string) (RuleView, error) {
	kept, err := findRule(d, name)
	if err != nil {
		return RuleView{}, err
	}
	standing, err := s.runs.Standing(ctx, kept.Value.ID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return RuleView{}, err
	}
	views, err := s.views(ctx, []listed{{Kept: &kept, standing: kept.held(standing)}})
	if err != nil {
		return RuleView{}, err
	}
	return views[0], nil
}

// listed is as much of a rule as can be known of all rules at once.
type listed struct {
	*Kept
	standing run.Standing
	// place orders the list, by entity and name.
	place string
}

func (l listed) status() run.Status { return cmp.Or(l.standing.Status, run.AwaitingRun) }

func (s Rules) views(ctx context.Context, rules []listed) ([]RuleView, error) {
	var ids []string
	for _, l := range rules {
		if l.standing.RunID != "" {
			ids = append(ids, l.standing.RunID)
		}
	}
	runs, err := s.runViews(ctx, ids)
	if err != nil {
		return nil, err
	}
	views := make([]RuleView, len(rules))
	for i, l := range rules {
		if views[i] = (RuleView{Kept: *l.Kept, Status: run.AwaitingRun}); l.standing.RunID != "" {
			view := &views[i]
			view.Last, view.Edited, runs = &runs[0], l.standing.Digest != l.Value.Digest(), runs[1:]
			if !view.Edited || view.Last.Status != run.Passed {
				view.Status = view.Last.Status
			}
		}
	}
	return views, nil
}

// RuleQuery selects rules. An empty field selects all, and so does an empty list.
type RuleQuery struct {
	// State is Deployed if it is empty.
	State    State
	Statuses []run.Status
	Triggers []run.Trigger
	Kinds    []rule.Kind
	Entity   string
	// Search is a part of the name or the id, in any letter case.
	Search string
	// RanAfter and RanBefore bound the start of the last run. A rule that has never run has not run since any time.
	RanAfter, RanBefore time.Time
}

func among[T comparable](wanted []T, value T) bool {
	return len(wanted) == 0 || slices.Contains(wanted, value)
}

func (q RuleQuery) selects(l listed) bool {
	r, search := &l.Value, strings.ToLower(q.Search)
	return (q.State == "" || q.State == Deployed || q.State == l.State()) &&
		among(q.Statuses, l.status()) && among(q.Triggers, l.standing.Trigger) && among(q.Kinds, r.Kind) &&
		(q.Entity == "" || entity.SameName(q.Entity, r.Entity)) &&
		(search == "" || strings.Contains(strings.ToLower(r.Name), search) || strings.Contains(l.Key, search)) &&
		!l.standing.Started.Before(q.RanAfter) && (q.RanBefore.IsZero() || l.standing.Started.Before(q.RanBefore))
}

func (s Rules) selected(ctx context.Context, q RuleQuery) (*store.Defined, []listed, error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return nil, nil, err
	}
	standings, err := s.runs.Standings(ctx)
	entries := Kept{Draft: q.State == Draft}.among(d).Live
	kept, rules := make([]Kept, len(entries)), make([]listed, 0, len(entries))
	for i := range entries {
		kept[i] = Kept{entries[i], q.State == Draft}
		if l := (listed{Kept: &kept[i], standing: kept[i].held(standings[kept[i].Value.ID])}); q.selects(l) {
			rules = append(rules, l)
		}
	}
	return d, rules, err
}

// List returns a page of rules in the order of their entities and names, and the place after which the next starts, or "".
func (s Rules) List(ctx context.Context, q RuleQuery, after string, limit int) (_ []RuleView, next string, _ error) {
	_, rules, err := s.selected(ctx, q)
	if err != nil {
		return nil, "", err
	}
	for i, l := range rules {
		const enough = 200 // A cursor holds the place.
		name := strings.ToLower(l.Value.Entity + "\x00" + l.Value.Name)
		rules[i].place = name[:min(len(name), enough)] + "\x00" + l.Key
	}
	rules = slices.DeleteFunc(rules, func(l listed) bool { return l.place <= after })
	slices.SortFunc(rules, func(a, b listed) int { return strings.Compare(a.place, b.place) })
	if len(rules) > limit {
		rules, next = rules[:limit], rules[limit-1].place
	}
	views, err := s.views(ctx, rules)
	return views, next, err
}

// Counts is how many rules a query selects, in all and by each of their properties.
type Counts struct {
	Total   int                 `json:"total"`
	Status  map[run.Status]int  `json:"status"`
	Trigger map[run.Trigger]int `json:"trigger"`
	Kind    map[rule.Kind]int   `json:"kind"`
	State   map[State]int       `json:"state"`
	Entity  map[string]int      `json:"entity"`
}

// Count counts the rules that a query selects.
func (s Rules) Count(ctx context.Context, q RuleQuery) (Counts, error) {
	_, rules, err := s.selected(ctx, q)
	c := Counts{len(rules), map[run.Status]int{}, map[run.Trigger]int{}, map[rule.Kind]int{}, map[State]int{}, map[string]int{}}
	for _, l := range rules {
		c.Status[l.status()]++
		c.Kind[l.Value.Kind]++
		c.State[l.State()]++
		c.Entity[l.Value.Entity]++
		if l.standing.Trigger != "" {
			c.Trigger[l.standing.Trigger]++
		}
	}
	return c, err
}

// HealthView is an entity's health, with the newest run of any of its enabled rules or nil.
type HealthView struct {
	run.EntityHealth
	Last *RunView
}

// Health returns a page of entities in the order of their names, each with the worst latest status among its enabled rules.
func (s Rules) Health(ctx context.Context, after string, limit int) (_ []HealthView, next string, _ error) {
	d, rules, err := s.selected(ctx, RuleQuery{State: Enabled})
	if err != nil {
		return nil, "", err
	}
	byEntity := map[string][]run.Standing{}
	for _, e := range d.Entities.Live {
		byEntity[e.Value.Name] = nil
	}
	// A rule whose entity has left the files still counts, as its failure must not go unseen.
	for _, l := range rules {
		byEntity[l.Value.Entity] = append(byEntity[l.Value.Entity], l.standing)
	}
	var page []HealthView
	for name, standings := range byEntity {
		if name > after {
			page = append(page, HealthView{EntityHealth: run.Health(name, standings)})
		}
	}
	slices.SortFunc(page, func(a, b HealthView) int { return strings.Compare(a.Entity, b.Entity) })
	if len(page) > limit {
		page, next = page[:limit], page[limit-1].Entity
	}
	var ids []string
	for _, h := range page {
		if h.LastRun != "" {
			ids = append(ids, h.LastRun)
		}
	}
	runs, err := s.runViews(ctx, ids)
	for i := 0; i < len(page) && err == nil; i++ {
		if page[i].LastRun != "" {
			page[i].Last, runs = &runs[0], runs[1:]
		}
	}
	return page, next, err
}

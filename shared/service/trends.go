package service

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/store"
)

// Trends sums up history for pictures.
type Trends struct{ Rules }

// Result is what a picture shows of a run.
type Result struct {
	Run     string     `json:"run"`
	Started time.Time  `json:"started"`
	Status  run.Status `json:"status"`
	Checked int64      `json:"checked"`
	Failed  int64      `json:"failed"`
}

// atOnce is how many lists are read side by side, since each is a round trip on AWS.
const atOnce = 8

// Results returns, for each of some rules' ids, up to limit of the newest runs that have set its status, the oldest first.
func (s Trends) Results(ctx context.Context, ids []string, limit int) ([][]Result, error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return nil, err
	}
	all := make([][]Result, len(ids))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, id := range ids {
		all[i] = []Result{}
		if entry, found := d.Rules.Find(id); found {
			group.Go(func() (err error) {
				all[i], err = s.results(ctx, &Kept{Entry: entry}, limit)
				return err
			})
		}
	}
	return all, group.Wait()
}

func (s Trends) results(ctx context.Context, kept *Kept, limit int) ([]Result, error) {
	const mostPages = 4 // A rule may have run in many loads since.
	results, query := []Result{}, store.RunQuery{RuleID: kept.Value.ID, Limit: limit}
	for range mostPages {
		runs, err := s.runs.List(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, r := range runs {
			if query.After = r.ID; r.Stands() && kept.owns(r.Entity, r.Started) && len(results) < limit {
				results = append(results, Result{r.ID, r.Started, r.Status, r.Checked, r.Failed})
			}
		}
		if len(runs) < limit || len(results) == limit {
			break
		}
	}
	slices.Reverse(results)
	return results, nil
}

// HealthAt is an entity's health after an execution, by the rules that are enabled now and existed then.
type HealthAt struct {
	At      time.Time  `json:"at"`
	Status  run.Status `json:"status"`
	Rules   int        `json:"rules"`
	Failing int        `json:"failing"`
}

// HealthTrend returns an entity's health after each of its last executions, up to limit, the oldest first.
func (s Trends) HealthTrend(ctx context.Context, name string, limit int) ([]HealthAt, error) {
	const mostRuns = 1000
	_, rules, err := s.selected(ctx, RuleQuery{State: Enabled, Entity: name})
	if err != nil || len(rules) == 0 {
		return []HealthAt{}, err
	}
	most := min(mostRuns, 2*limit*len(rules))
	runs, err := s.runs.List(ctx, store.RunQuery{Entity: rules[0].Value.Entity, Limit: most})
	enabled, latest := map[string]*Kept{}, map[string]run.Standing{}
	// Where the list has been cut, a rule's state is unknown until it shows up.
	unknown := map[string]bool{}
	for _, l := range rules {
		if enabled[l.Value.ID] = l.Kept; len(runs) < most || l.standing.RunID == "" {
			continue
		} else if l.standing.RunID < runs[len(runs)-1].ID {
			latest[l.Value.ID] = l.standing
		} else {
			unknown[l.Value.ID] = true
		}
	}
	trend, execution := []HealthAt{}, ""
	for _, r := range slices.Backward(runs) {
		if kept := enabled[r.Rule.ID]; kept == nil || !r.Stands() || isRunning(r) || !kept.owns(r.Entity, r.Started) {
			continue
		}
		latest[r.Rule.ID] = r.Standing()
		if delete(unknown, r.Rule.ID); len(unknown) > 0 {
			continue
		} else if r.Execution == execution {
			trend = trend[:len(trend)-1]
		}
		var standings []run.Standing
		for id, kept := range enabled {
			if standing, ran := latest[id]; ran || !kept.Created.After(r.Started) {
				standings = append(standings, standing)
			}
		}
		health := run.Health(name, standings)
		trend, execution = append(trend, HealthAt{r.Started, health.Status, health.Rules, health.Failing}), r.Execution
	}
	return trend[max(0, len(trend)-limit):], err
}

// The states of a reference.
const (
	Unchecked = "unchecked"
	Sound     = "sound"
	Broken    = "broken"
)

// Link is a reference, as the newest foreign key run that has judged it found it.
type Link struct {
	entity.Reference
	From string `json:"from"`
	// Type and Description are those of its field, unless it has several.
	Type        entity.Type `json:"type,omitempty"`
	Description string      `json:"description,omitempty"`
	State       string      `json:"state" enum:"unchecked,sound,broken"`
	// Values counts the different values that match no record.
	Values int64  `json:"values"`
	Rule   string `json:"rule,omitempty"`
	Run    string `json:"run,omitempty"`
}

// Links returns every reference of an entity, or of all for "". One that any rule last found broken is so.
func (s Trends) Links(ctx context.Context, name string) ([]Link, error) {
	d, rules, err := s.selected(ctx, RuleQuery{State: Enabled, Kinds: []rule.Kind{rule.ForeignKey}, Entity: name})
	if err != nil {
		return nil, err
	}
	views, err := s.views(ctx, rules)
	links := []Link{}
	for _, e := range d.Entities.Values() {
		for _, reference := range e.References {
			if name != "" && !entity.SameName(name, e.Name) {
				break
			}
			link := Link{Reference: reference, From: e.Name, State: Unchecked}
			if len(reference.Fields) == 1 {
				link.Type, link.Description = e.Field(reference.Fields[0]).Type, e.Field(reference.Fields[0]).Description
			}
			for i := 0; i < len(views) && err == nil && link.State != Broken; i++ {
				err = s.judgeLink(ctx, &link, views[i], redefined(d, e.Name, reference.Entity))
			}
			links = append(links, link)
		}
	}
	return links, err
}

// redefined returns when any of some entities was last edited.
func redefined(d *store.Defined, names ...string) (last time.Time) {
	for _, name := range names {
		if e, _ := d.Entities.Find(name); e.Updated.After(e.Created) && e.Updated.After(last) {
			last = e.Updated
		}
	}
	return last
}

// judgeLink lets any run show that a link is broken, but only one of all its records, as they are defined now, that it is sound.
func (s Trends) judgeLink(ctx context.Context, link *Link, v RuleView, redefined time.Time) error {
	covers := func(r rule.Rule) bool {
		return r.Entity == link.From && (len(r.Fields) == 0 || entity.IndexName(r.Fields, link.Name) >= 0)
	}
	if v.Last == nil || !covers(v.Last.Rule) || len(v.Last.Tables) == 0 || v.Status == run.Error || v.Last.Checked == 0 {
		return nil
	}
	var broken int64
	if v.Last.Failed > 0 {
		grouped := Table{Table: v.Last.Tables[0], folder: v.Last.ID, base: s.base}
		page, err := grouped.Page(ctx, details.Query{Filters: []details.Filter{{Column: grouped.Columns[0], Op: "eq", Value: link.Name}}, Limit: 1})
		if IsFault(err, NotFound) { // Its details have been removed.
			return nil
		} else if err != nil {
			return err
		}
		broken = page.Total
	}
	args := v.Last.Rule.Args
	whole := args.Window() == 0 && args.Filter() == "" && args.Limit() == 0 && v.Last.Checked > v.Last.Skipped
	if broken > 0 {
		link.State, link.Values, link.Rule, link.Run = Broken, broken, v.Value.ID, v.Last.ID
	} else if whole && !v.Last.Started.Before(redefined) {
		link.State, link.Rule, link.Run = Sound, v.Value.ID, v.Last.ID
	}
	return nil
}

package api

import (
	"context"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/service"
)

// RuleResults is the newest runs that have set a rule's status, the oldest first.
type RuleResults struct {
	Rule    string           `json:"rule"`
	Results []service.Result `json:"results"`
}

// Whole is a list that has no pages.
type Whole[T any] struct {
	Items []T `json:"items"`
}

func (s *server) trends() {
	const tag, viewer = "Trends", access.Viewer
	handle(s, tag, route{pattern: "GET /rule-results", id: "listRuleResults", role: viewer, summary: "Give the recent results of some rules"},
		func(ctx context.Context, in *struct {
			Rule  []string `query:"rule,explode" required:"true" maxItems:"50" doc:"Their ids."`
			Limit int      `query:"limit" minimum:"1" maximum:"200" default:"12" doc:"For each rule. All together have at most 1,000."`
		}) (*body[Whole[RuleResults]], error) {
			const most = 1000
			all, err := s.Trends.Results(ctx, in.Rule, min(in.Limit, most/max(len(in.Rule), 1)))
			items := make([]RuleResults, len(all))
			for i := range all {
				items[i] = RuleResults{in.Rule[i], all[i]}
			}
			return answer(Whole[RuleResults]{items}, err)
		})
	handle(s, tag, route{pattern: "GET /entities/{name}/trend", id: "getHealthTrend", role: viewer, summary: "Give an entity's health after each of its last executions"},
		func(ctx context.Context, in *struct {
			NamePath
			Limit int `query:"limit" minimum:"1" maximum:"100" default:"12"`
		}) (*body[Whole[service.HealthAt]], error) {
			trend, err := s.Trends.HealthTrend(ctx, in.Name, in.Limit)
			return answer(Whole[service.HealthAt]{trend}, err)
		})
	handle(s, tag, route{pattern: "GET /references", id: "listReferences", role: viewer, summary: "List references, with what their foreign key rules last found"},
		func(ctx context.Context, in *struct {
			Entity string `query:"entity" doc:"Only those from this one."`
		}) (*body[Whole[service.Link]], error) {
			links, err := s.Trends.Links(ctx, in.Entity)
			return answer(Whole[service.Link]{links}, err)
		})
}

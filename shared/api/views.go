package api

import (
	"strings"
	"time"

	"github.com/assaydata/assay/shared/report"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/schedule"
	"github.com/assaydata/assay/shared/service"
	"github.com/assaydata/assay/shared/store"
)

// Run has the keys of a run in `assay check --format json`, and more.
type Run struct {
	report.RunJSON
	RuleID      string      `json:"ruleId"`
	Execution   string      `json:"execution" doc:"Shared by the runs that shared a scan."`
	Trigger     run.Trigger `json:"trigger"`
	By          string      `json:"by"`
	Draft       bool        `json:"draft"`
	Outside     bool        `json:"outside" doc:"An outside job feeds the run."`
	Waiting     bool        `json:"waiting" doc:"The run is RUNNING, but waits for capacity in its node pool."`
	Batches     int         `json:"batches" doc:"While a run lasts, only a request for that one run gives this and batchesDone."`
	BatchesDone int         `json:"batchesDone"`
	Now         time.Time   `json:"now,omitzero" doc:"The time that the rule took for the present, if that was not the start."`
	Remark      string      `json:"remark" doc:"The message without its counts."`

	Log        []string    `json:"log,omitempty" doc:"Not in lists."`
	Definition *Definition `json:"definition,omitempty" doc:"The rule as it was at the start, with this run's arguments. Not in lists."`
}

// brief keeps a list within what a Lambda function can answer.
func brief(text string) string {
	const most = 1000
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

func listedRun(v service.RunView) Run {
	v.Message = brief(v.Message)
	return viewRun(v)
}

func viewRun(v service.RunView) Run {
	return Run{
		RunJSON: *report.NewRunJSON(&v.Run), RuleID: v.Rule.ID, Execution: v.Execution, Trigger: v.Trigger, By: v.By, Draft: v.Draft,
		Outside: v.Outside, Waiting: v.Waiting != "", Batches: v.Batches, BatchesDone: v.BatchesDone, Remark: v.Message, Now: v.Now,
	}
}

func lastRun(v *service.RunView) *Run {
	if v == nil {
		return nil
	}
	return new(listedRun(*v))
}

func wholeRun(v service.RunView, err error) (*body[Run], error) {
	r := viewRun(v)
	r.Log, r.Definition = v.Log, new(Define(v.Rule))
	return answer(r, err)
}

// Origin says where something came from, and who has changed it.
type Origin struct {
	Version   int64     `json:"version" doc:"An edit must give this back, so that one made from a stale copy is refused."`
	Seeded    bool      `json:"seeded" doc:"It comes from the project's files."`
	File      string    `json:"file,omitempty"`
	Differs   bool      `json:"differs" doc:"An edit has made it other than the file gives it. That stands until its definition changes there."`
	Created   time.Time `json:"created"`
	CreatedBy string    `json:"createdBy"`
	Updated   time.Time `json:"updated"`
	UpdatedBy string    `json:"updatedBy"`
}

func originOf[T any](e store.Entry[T]) Origin {
	return Origin{e.Version, e.Seed != "", e.File, e.Differs, e.Created, e.CreatedBy, e.Updated, e.UpdatedBy}
}

// Rule is a rule or a draft, as its latest run left it.
type Rule struct {
	ID             string             `json:"id"`
	Name           string             `json:"name"`
	Description    string             `json:"description"`
	Entity         string             `json:"entity"`
	Kind           rule.Kind          `json:"kind"`
	Severity       rule.Severity      `json:"severity"`
	Schedule       *schedule.Schedule `json:"schedule,omitempty"`
	Notify         []string           `json:"notify"`
	State          service.State      `json:"state" enum:"enabled,disabled,draft"`
	Disabled       bool               `json:"disabled"`
	DisabledReason string             `json:"disabledReason,omitempty"`
	Status         run.Status         `json:"status"`
	LastRun        *Run               `json:"lastRun,omitempty"`
	Edited         bool               `json:"edited" doc:"What it checks has changed since its last run. If that passed, the status is AWAITING_RUN."`
	Origin
	Definition *Definition `json:"definition,omitempty" doc:"What an edit sends back. Not in lists."`
}

func listedRule(v service.RuleView) Rule {
	r := v.Value
	return Rule{
		ID: r.ID, Name: r.Name, Description: brief(r.Description), Entity: r.Entity, Kind: r.Kind, Severity: r.Severity, Schedule: r.Schedule,
		Notify: append([]string{}, r.Notify...), State: v.State(), Disabled: r.Disabled, DisabledReason: v.Reason,
		Status: v.Status, LastRun: lastRun(v.Last), Edited: v.Edited, Origin: originOf(v.Entry),
	}
}

func wholeRule(v service.RuleView, err error) (*body[Rule], error) {
	r := listedRule(v)
	r.Description, r.Definition = v.Value.Description, new(Define(v.Value))
	return answer(r, err)
}

// EntityHealth is the worst latest status among an entity's enabled rules.
type EntityHealth struct {
	run.EntityHealth
	LastRun *Run `json:"lastRun,omitempty"`
}

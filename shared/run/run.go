// Package run describes one check of one rule: its state, its verdict and what it left behind.
package run

import (
	"slices"
	"time"

	"github.com/assaydata/assay/shared/rule"
)

// Status is the state of a run, or of a rule as its latest run left it.
type Status string

// The statuses.
const (
	AwaitingRun    Status = "AWAITING_RUN"
	Running        Status = "RUNNING"
	Passed         Status = "PASSED"
	FailedModerate Status = "FAILED_MODERATE"
	FailedCritical Status = "FAILED_CRITICAL"
	Error          Status = "ERROR"
	Aborted        Status = "ABORTED"
)

// Statuses lists the statuses from best to worst.
var Statuses = []Status{Passed, AwaitingRun, Running, FailedModerate, FailedCritical, Aborted, Error}

// Worst returns the worst of the statuses. Of none it is AwaitingRun, never a pass.
func Worst(statuses ...Status) Status {
	if len(statuses) == 0 {
		return AwaitingRun
	}
	return slices.MaxFunc(statuses, func(a, b Status) int {
		return slices.Index(Statuses, a) - slices.Index(Statuses, b)
	})
}

// Failure returns the status of a rule that fails with the given severity.
func Failure(severity rule.Severity) Status {
	if severity == rule.Moderate {
		return FailedModerate
	}
	return FailedCritical
}

// Trigger says what started a run.
type Trigger string

// The triggers.
const (
	// Manual is a person, or their script.
	Manual Trigger = "MANUAL"
	// Scheduled is a tick of the rule's schedule.
	Scheduled Trigger = "SCHEDULE"
	// Pipeline is a load, whose runs are on records that may never be stored.
	Pipeline Trigger = "PIPELINE"
	// Arrival is a new file in a bucket.
	Arrival Trigger = "ARRIVAL"
	// Quality is a recalculation or an impact preview, whose runs are of no rule of the project.
	Quality Trigger = "QUALITY"
)

// Run is one check of one rule.
type Run struct {
	ID     string `json:"id"`
	Name   string `json:"rule"`
	Entity string `json:"entity"`
	Outcome
	// Execution is shared by the runs that were started together on one entity, and so shared a scan.
	Execution string  `json:"execution"`
	Trigger   Trigger `json:"trigger"`
	// By names whoever started it.
	By string `json:"by,omitempty"`
	// Outside marks a run that an outside job feeds, and Draft the run of a rule that is not deployed.
	Outside bool `json:"outside,omitempty"`
	Draft   bool `json:"draft,omitempty"`
	// Trial marks a run with overridden arguments, which sets no rule status or health.
	Trial   bool      `json:"trial,omitempty"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	// Now is the time that the rule took for the present, if that was not the start.
	Now time.Time `json:"now,omitzero"`
	// Rule is the rule as it was at the start, with this run's arguments.
	Rule rule.Rule `json:"definition"`
}

// Standing is what lists of rules need to know of a rule's newest run.
type Standing struct {
	RuleID  string    `json:"rule"`
	RunID   string    `json:"run"`
	Entity  string    `json:"entity"`
	Status  Status    `json:"status"`
	Trigger Trigger   `json:"trigger"`
	Started time.Time `json:"started"`
	// Digest is that of the rule as the run had it.
	Digest string `json:"digest"`
}

// Stands reports whether the run sets its rule's status.
func (r Run) Stands() bool { return !r.Trial && r.Trigger != Pipeline && r.Trigger != Quality }

// Standing returns the standing that the run gives its rule.
func (r Run) Standing() Standing {
	return Standing{r.Rule.ID, r.ID, r.Entity, r.Status, r.Trigger, r.Started, r.Rule.Digest()}
}

// Outcome is what a run found.
type Outcome struct {
	Status Status `json:"status"`
	// Checked counts the rows in scope. Failed and Skipped are among them.
	Checked int64  `json:"checked"`
	Failed  int64  `json:"failed"`
	Skipped int64  `json:"skipped"`
	Message string `json:"message"`
	// Batches is how many the source was cut into.
	Batches int `json:"batches,omitempty"`
	// Tables lists the details. The first is the one named Result.
	Tables []Table `json:"tables,omitempty"`
	// Log says how the source was read.
	Log []string `json:"log,omitempty"`
	// Grades is nil unless the run measures quality.
	Grades *Grades `json:"grades,omitempty"`
}

// The names of detail tables.
const (
	Result = "result"
	Rows   = "rows"
)

// Table describes one table of a run's details.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
}

// Errored returns the outcome of a run that could reach no verdict.
func Errored(err error) Outcome { return Outcome{Status: Error, Message: err.Error()} }

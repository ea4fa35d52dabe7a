package check

import (
	"fmt"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/assaydata/assay/shared/run"
)

// Tally is what a probe has found. The tallies of parts add up to that of the whole.
type Tally struct {
	// Counts holds the number of rows with each verdict.
	Counts []int64 `json:"counts"`
	// Largest is the gauge's largest value. It means nothing unless a row has passed.
	Largest int64 `json:"largest,omitempty"`
}

// NewTally returns a probe's tally of no rows.
func (p *Probe) NewTally() Tally { return Tally{Counts: make([]int64, FirstReason+len(p.Reasons))} }

// Add takes in another part's tally.
func (t *Tally) Add(other Tally) {
	if other.Counts[Passed] > 0 && (t.Counts[Passed] == 0 || other.Largest > t.Largest) {
		t.Largest = other.Largest
	}
	for verdict, count := range other.Counts {
		t.Counts[verdict] += count
	}
}

// Failed counts the rows that the probe has failed.
func (t Tally) Failed() (failed int64) {
	for _, count := range t.Counts[FirstReason:] {
		failed += count
	}
	return failed
}

// Checked counts the rows in scope.
func (t Tally) Checked() int64 {
	return t.Counts[Passed] + t.Counts[Skipped] + t.Counts[Noted] + t.Failed()
}

// Totals is all that a run has found.
type Totals struct {
	// Tally is that of the rule's own entity.
	Tally
	// FailedRows counts the rows that have failed in any way: by a probe, a match or a query.
	FailedRows int64
	// Value is the result of an aggregate, or "".
	Value  string
	Script ScriptResult
	// Blank and Titles count the blank rows and the lines of titles in the entity's files.
	Blank, Titles int64
}

// ScriptResult is what a custom rule's code has concluded.
type ScriptResult struct {
	// Status is "" if it has no summarize.
	Status run.Status
	// Errors counts those that it has recorded, and Unreadable the rows that it could not be given.
	Errors, Unreadable int64
}

// Judge gives the rule's verdict.
func (c *Check) Judge(t Totals) run.Outcome {
	outcome := run.Outcome{Status: run.Passed, Checked: t.Checked(), Skipped: t.Counts[Skipped], Failed: t.FailedRows}
	var notes []string
	switch {
	case c.conclude != nil:
		outcome.Status, outcome.Message = c.conclude(t)
		if t.FailedRows > 0 {
			outcome.Status, notes = run.Failure(c.Rule.Severity), c.unreadable(t)
		}
		outcome.Failed = map[bool]int64{false: 1}[outcome.Status == run.Passed]
	case c.Rule.Kind == Auditing:
		outcome.Failed, outcome.Message = 0, "corrections have matched "+plural(t.FailedRows, "row", "rows")
	case c.Output != nil || c.Rule.Kind == Breaching:
		outcome.Status, outcome.Message = c.judgeStep(t)
	case c.Records != nil:
		outcome.Status, notes = c.judgeScript(t)
	default:
		outcome.Status, outcome.Message = c.judgeRows(t)
	}
	if outcome.Message != "" {
		notes = append(notes, outcome.Message)
	}
	if t.Titles > 0 {
		notes = append(notes, plural(t.Titles, "line above the header was", "lines above the header were")+" taken for a title")
	}
	if t.Blank > 0 {
		notes = append(notes, plural(t.Blank, "blank row was", "blank rows were")+" left out")
	}
	outcome.Message = strings.Join(notes, "; ")
	return outcome
}

// judgeScript leaves the verdict to the code, but for what the code has not seen: records that are absent, or unreadable.
func (c *Check) judgeScript(t Totals) (status run.Status, notes []string) {
	t.FailedRows = t.Script.Unreadable
	status, message := c.judgeRows(t)
	if message != "" {
		notes = append(notes, message)
	}
	if count := t.Script.Unreadable; count > 0 {
		notes = append(notes, plural(count, "row", "rows")+" with a value that cannot be read did not reach the code")
	}
	if count := t.Script.Errors; count > 0 {
		notes = append(notes, "the code recorded "+plural(count, "error", "errors"))
	}
	switch {
	case t.Script.Status != "":
		return run.Worst(status, t.Script.Status), notes
	case t.Script.Errors > 0:
		return run.Error, notes
	case c.gating:
		return run.Error, append(notes, "the code has no summarize, so it cannot fail, and a pipeline refuses it as a check")
	}
	return status, append(notes, "the code has no summarize, so it cannot fail")
}

func (c *Check) judgeRows(t Totals) (run.Status, string) {
	e, judged := c.Probes[0].Relation.Entity, t.Checked()-t.Counts[Skipped]
	switch empty := t.Checked()+t.Counts[OutsideRule] == 0; {
	case empty && !e.AllowEmpty && e.Filter != "":
		return run.Failure(c.Rule.Severity), e.Name + " has no records that match its filter (if that is fine, set allowEmpty: true)"
	case empty && !e.AllowEmpty:
		return run.Failure(c.Rule.Severity), e.Name + " has no records (if that is fine, set allowEmpty: true)"
	case !c.Rule.Tolerance.Allows(t.FailedRows, judged):
		return run.Failure(c.Rule.Severity), ""
	case empty:
		return run.Passed, e.Name + " has no records"
	case t.Checked() == 0:
		return run.Passed, "the rule's filter or window matches no rows, so nothing was checked"
	case judged == 0:
		return run.Passed, "every row was skipped, because the values are missing"
	}
	return run.Passed, ""
}

// unreadable describes the rows that have spoilt a table-level verdict.
func (c *Check) unreadable(t Totals) (notes []string) {
	for i, reason := range c.Probes[0].Reasons {
		if count := t.Counts[FirstReason+i]; count > 0 {
			notes = append(notes, fmt.Sprintf("in %s, %s", plural(count, "row", "rows"), reason))
		}
	}
	return notes
}

// status returns a pass, or the rule's kind of failure.
func (c *Check) status(holds bool) run.Status {
	if holds {
		return run.Passed
	}
	return run.Failure(c.Rule.Severity)
}

func plural(count int64, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return message.NewPrinter(language.English).Sprintf("%d %s", count, many)
}

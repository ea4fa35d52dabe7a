package load

import (
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/run"
)

// Label tells a check from the others of its stage.
func (c Check) Label() string { return strings.TrimSpace(c.Name + " " + strings.Join(c.Fields, ", ")) }

// The checks that a validation report can be narrowed to.
const (
	AllChecks    = "all"
	FailedChecks = "failed"
	PassedChecks = "passed"
)

// StageReport is the checks of one stage of one table. The gate's own have the stage "".
type StageReport struct {
	Entity string        `json:"entity"`
	Stage  string        `json:"stage"`
	Checks []CheckReport `json:"checks"`
}

// CheckReport is a check with what corrections have done for it.
type CheckReport struct {
	Check
	// Outstanding counts the rows that still fail, and ShareCorrected is the part of those that would have failed which no longer do.
	Outstanding    int64   `json:"outstanding"`
	ShareCorrected float64 `json:"shareCorrected"`
	// AllCorrected marks a check that has passed because every failure was corrected.
	AllCorrected bool `json:"allCorrected"`
	// Amendments holds the first of its rows in the load's table of corrected values.
	Amendments []Amendment `json:"amendments"`
}

// Amendment is a failed value that a correction has matched. Its values are nil where there is none.
type Amendment struct {
	File       string  `json:"file"`
	Row        int64   `json:"row"`
	Key        string  `json:"key"`
	Field      string  `json:"field"`
	Original   *string `json:"original"`
	Corrected  *string `json:"corrected"`
	Correction string  `json:"correction"`
	// Outcome is one of Changes, or why the value was left as it was.
	Outcome string `json:"outcome"`
}

// The outcomes for a value that a correction has changed.
const (
	Amended      = "corrected"
	StillFailing = "changed, but the row still fails"
	NotJudged    = "changed, but not judged"
	Dropped      = "changed, and then dropped as a duplicate"
)

// Changes lists those outcomes.
var Changes = []string{Amended, StillFailing, NotJudged, Dropped}

// ByStage returns a table's checks, the gate's own first and then those of each stage together. They have no Amendments yet.
func (t Report) ByStage(only string) []StageReport {
	stages := []StageReport{{Entity: t.Entity}}
	for _, c := range t.Checks {
		if passed := c.Status == run.Passed; only == PassedChecks && !passed || only == FailedChecks && (passed || c.Status == "") {
			continue
		}
		i := slices.IndexFunc(stages, func(s StageReport) bool { return s.Stage == c.Stage })
		if i < 0 {
			i, stages = len(stages), append(stages, StageReport{Entity: t.Entity, Stage: c.Stage})
		}
		stages[i].Checks = append(stages[i].Checks, c.report())
	}
	return slices.DeleteFunc(stages, func(s StageReport) bool { return s.Checks == nil })
}

func (c Check) report() CheckReport {
	made := CheckReport{Check: c, Outstanding: c.Failed, Amendments: []Amendment{}}
	if c.Corrected > 0 {
		made.ShareCorrected, made.AllCorrected = float64(c.Corrected)/float64(c.Corrected+c.Failed), c.Failed == 0 && c.Status == run.Passed
	}
	return made
}

// Amended reports whether a correction has matched any of a table's values.
func (t Report) Amended() bool {
	return slices.ContainsFunc(t.Checks, func(c Check) bool { return c.Corrected+c.Uncorrected > 0 })
}

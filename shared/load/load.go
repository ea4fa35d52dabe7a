package load

import (
	"strings"
	"time"

	"github.com/assaydata/assay/shared/run"
)

// Stage is how far a load has come.
type Stage string

// The stages, in their order. A load that has ended stays at the one in which it did.
const (
	Extract      Stage = "extract"
	Prepare      Stage = "prepare"
	Validate     Stage = "validate"
	Commit       Stage = "commit"
	Destinations Stage = "destinations"
	Finalize     Stage = "finalize"
)

// Folder is where among the details loads keep their files.
const Folder = "loads"

const idPrefix = "load-"

// ID returns the id of a load, given a new id of a run.
func ID(runID string) string { return idPrefix + runID }

// IsID reports whether an id is that of a load, and not of a run.
func IsID(id string) bool { return strings.HasPrefix(id, idPrefix) }

// Load is one time that a pipeline has run.
type Load struct {
	ID       string `json:"id"`
	Pipeline string `json:"pipeline"`
	// Status is the worst of its checks', or ERROR or ABORTED. FAILED_MODERATE has been committed, with warnings.
	Status  run.Status `json:"status"`
	Stage   Stage      `json:"stage"`
	Message string     `json:"message"`
	// WaitingFor is the id of a load that holds one of its tables, while it does.
	WaitingFor string `json:"waitingFor,omitempty"`
	// Unfinished says that its checks have passed and its writing has begun, so that it will be seen through, whatever its status.
	Unfinished bool `json:"unfinished"`
	Committed  bool `json:"committed"`

	Trigger run.Trigger `json:"trigger"`
	By      string      `json:"by"`
	Options
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	Tables  []Report  `json:"tables"`
}

// Options are what sets one load of a pipeline apart from another.
type Options struct {
	// DryRun stops after the checks.
	DryRun bool `json:"dryRun,omitempty"`
	// Reprocess reads files that earlier loads have committed.
	Reprocess bool `json:"reprocess,omitempty"`
	// Now is the time that the load takes for the present. It is the start if zero.
	Now time.Time `json:"now,omitzero"`
	// Skip names checks that this load may pass without, for the Reason.
	Skip   []string `json:"skip,omitempty"`
	Reason string   `json:"reason,omitempty"`
}

// Counts says what became of records. Once all steps have run, Read is Written, Refused, Duplicates and Older together.
type Counts struct {
	Read int64 `json:"read"`
	// Written is 0 until the load has been committed. Ready is what it will be, or would have been.
	Written    int64 `json:"written"`
	Ready      int64 `json:"ready"`
	Refused    int64 `json:"refused"`
	Duplicates int64 `json:"duplicates"`
	Older      int64 `json:"older"`
	// Unchanged is those of Ready that the table had just so.
	Unchanged int64 `json:"unchanged"`
	// Corrected is those of Read in which a correction has changed a value.
	Corrected int64 `json:"corrected"`
}

// Report is what a load has found and done for one table.
type Report struct {
	Entity string `json:"entity"`
	Mode   Mode   `json:"mode"`
	// Files counts those that were read, and Skipped those whose content had been committed before.
	Files   int `json:"files"`
	Skipped int `json:"skippedFiles"`
	Counts
	Checks  []Check    `json:"checks"`
	Cleaned []Cleaning `json:"cleaned"`
	// Version is the Delta table's after the load, or -1 if there is no table.
	Version int64 `json:"version"`
	// Destinations names those that have been written, the CSV export first.
	Destinations []string `json:"destinations"`
}

// Check is one check of a table, or a step that has failed.
type Check struct {
	// Name is what --skip-check takes: not_null, unique, freshness, foreign_key, schema, maxRefused, or the name of a rule.
	Name string `json:"name"`
	// Stage is that of its validate step, and Fields those of one of the gate's own checks.
	Stage  string   `json:"stage,omitempty"`
	Fields []string `json:"fields,omitempty"`
	// Status is "" for a check that was not made, and Message then says why: it did not apply, or was skipped.
	Status  run.Status `json:"status,omitempty"`
	Checked int64      `json:"checked"`
	Failed  int64      `json:"failed"`
	Message string     `json:"message"`
	// Run is the id of the run that has its details, or "".
	Run string `json:"run,omitempty"`
	// Rule is what a correction of its failed rows names, or "" if they cannot be corrected.
	Rule string `json:"rule,omitempty"`
	// Corrected counts the rows that pass it because of a correction, and Uncorrected those that one has matched and is not seen to have mended.
	Corrected   int64 `json:"corrected"`
	Uncorrected int64 `json:"uncorrected"`
}

// Cleaning counts the records in which a clean step found a field invalid.
type Cleaning struct {
	Field   string `json:"field"`
	Invalid int64  `json:"invalid"`
	// Run is the id of the run whose details have each original beside what became of it.
	Run string `json:"run"`
}

// Total adds up the counts of the load's tables.
func (l Load) Total() (total Counts) {
	for _, t := range l.Tables {
		total = Counts{
			total.Read + t.Read, total.Written + t.Written, total.Ready + t.Ready, total.Refused + t.Refused,
			total.Duplicates + t.Duplicates, total.Older + t.Older, total.Unchanged + t.Unchanged, total.Corrected + t.Corrected,
		}
	}
	return total
}

// Tried is what a pipeline's steps made of one record of a test.
type Tried struct {
	Input map[string]any `json:"input"`
	// Output is nil for a record that was refused. Its values are text, or nil for no value.
	Output map[string]*string `json:"output,omitempty"`
	// Refusal says why it was, and Failures which checks it failed.
	Refusal  string   `json:"refusal,omitempty"`
	Failures []string `json:"failures"`
}

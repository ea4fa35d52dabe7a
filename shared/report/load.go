package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
)

// Load is the result of assay load.
type Load struct {
	load.Load
	// Runs holds by id the runs of its checks and cleanings, and Samples their first rows.
	Runs    map[string]run.Run
	Samples map[string]Sample
	// Stages holds its validation report, if corrections have matched any value.
	Stages []load.StageReport
	// Exports holds by entity the path of its CSV export, if that is on this machine.
	Exports map[string]string
	// Command returns the command line that has some words after "assay".
	Command func(words ...string) string
}

// Write prints the load as text, JSON or Markdown. Only Text uses the style.
func (l Load) Write(w io.Writer, format Format, style Style) error {
	switch format {
	case Text:
		return l.writeText(w, style)
	case JSON:
		return WriteJSON(w, l.json())
	case Markdown:
		return l.writeMarkdown(w)
	}
	return unsupported(format)
}

type loadJSON struct {
	checkJSON
	Read      int64      `json:"read"`
	Written   int64      `json:"written"`
	Refused   int64      `json:"refused"`
	Corrected int64      `json:"corrected"`
	Load      *load.Load `json:"load"`
}

// LoadFailure is Failure for a load that could not start.
func LoadFailure(w io.Writer, format Format, cause error) error {
	if format == JSON {
		return WriteJSON(w, loadJSON{checkJSON: failureJSON(cause)})
	}
	return failure(w, format, "load", cause)
}

func (l Load) json() loadJSON {
	total := l.Total()
	out := loadJSON{checkJSON{l.Status, []RunJSON{}, []string{}, l.Message}, total.Read, total.Written, total.Refused, total.Corrected, &l.Load}
	for _, t := range l.Tables {
		for _, c := range t.Checks {
			if c.Status == "" {
				out.Notes = append(out.Notes, t.Entity+", "+c.Label()+": "+c.Message)
				continue
			}
			made := NewRunJSON(new(l.runOf(t, c)))
			made.Rule, made.Message = c.Name, c.Message
			out.Runs = append(out.Runs, *made)
		}
	}
	return out
}

// runOf returns a check as the run that made it. The gate makes a few without one.
func (l Load) runOf(t load.Report, c load.Check) run.Run {
	r, found := l.Runs[c.Run]
	if !found {
		r = run.Run{
			ID: c.Run, Started: l.Started, Ended: l.Ended, Rule: rule.Rule{Kind: rule.Aggregate},
			Outcome: run.Outcome{Status: c.Status, Checked: c.Checked, Failed: c.Failed, Message: c.Message},
		}
	}
	r.Name, r.Entity = c.Label(), t.Entity
	return r
}

// shown is runOf for people. A failure that is of no rows, such as that of the schema, is told by its message and not by counts.
func (l Load) shown(t load.Report, c load.Check) run.Run {
	r := l.runOf(t, c)
	if r.Rule.Kind.TableLevel() || isFailure(r.Status) && r.Failed == 0 {
		r.Rule.Kind, r.Failed = rule.Aggregate, 0
	}
	return r
}

// checks returns those that were made, as a report of rules would have them.
func (l Load) checks() Check {
	made := Check{Samples: l.Samples, DetailsCommand: func(id string) string { return l.Command("details", id) }}
	for _, t := range l.Tables {
		for _, c := range t.Checks {
			if c.Status != "" {
				made.Runs = append(made.Runs, l.shown(t, c))
			}
		}
	}
	return made
}

// notMade is the look of a check that did not apply, or was skipped.
var notMade = look{"○", "⚪", "not made", dim}

// result says in one line how a check has come out.
func (l Load) result(t load.Report, c load.CheckReport) (look, string) {
	if c.Status == "" {
		return notMade, Clean(c.Message)
	}
	summary, _ := verdict(l.shown(t, c.Check))
	if c.Corrected > 0 {
		summary += ", " + corrected(c)
	}
	return lookOf(c.Status), summary
}

// tally always gives the three totals, and the others only if there are any.
func (l Load) tally() string {
	count := map[run.Status]int{}
	for _, t := range l.Tables {
		for _, c := range t.Checks {
			count[c.Status]++
		}
	}
	text := fmt.Sprintf("%d passed, %d failed, %d warned", count[run.Passed], count[run.FailedCritical], count[run.FailedModerate])
	if broken := count[run.Error] + count[run.Aborted]; broken > 0 {
		text += fmt.Sprintf(", %d did not finish", broken)
	}
	if count[""] > 0 {
		text += fmt.Sprintf(", %d not made", count[""])
	}
	return text
}

func (l Load) took() string {
	if l.Ended.IsZero() {
		return ""
	}
	return duration(l.Ended.Sub(l.Started))
}

func (l Load) passed() bool { return l.Status == run.Passed || l.Status == run.FailedModerate }

// outcome says plainly whether anything was committed.
func (l Load) outcome() string {
	total := l.Total()
	switch {
	case l.Status == run.Running && l.WaitingFor != "":
		return "Waiting for " + Clean(l.WaitingFor) + ", which holds one of its tables."
	case l.Status == run.Running:
		return "Still running, at the stage " + Clean(string(l.Stage)) + "."
	case l.Unfinished:
		return "Unfinished: it had begun to write."
	case l.Committed && total.Read == 0 && !slices.ContainsFunc(l.Tables, exported):
		return "Nothing was new, so nothing was written."
	case l.Committed && l.Status == run.FailedModerate:
		return "Committed " + plural(total.Written, "record") + ", with warnings."
	case l.Committed:
		return "Committed " + plural(total.Written, "record") + "."
	case l.DryRun && l.passed():
		return "Dry run: nothing was committed. A load would write " + plural(total.Ready, "record") + "."
	case total.Written > 0 || l.Stage == load.Commit || l.Stage == load.Destinations:
		return "Stopped as it was about to write, or writing."
	}
	return "Nothing was committed."
}

// cause returns the load's message, unless its checks say the same.
func (l Load) cause() string {
	if l.passed() || !l.Unfinished && l.Total().Written == 0 && l.Status != run.Aborted && len(l.checks().with(l.Status)) > 0 {
		return ""
	}
	return l.Message
}

func exported(t load.Report) bool { return slices.Contains(t.Destinations, "csv") }

// intake says how a table was loaded, and from how much.
func intake(t load.Report) string {
	parts := []string{Clean(string(t.Mode))}
	if t.Files > 0 {
		parts = append(parts, plural(t.Files, "file")+" read")
	}
	if t.Skipped > 0 {
		parts = append(parts, plural(t.Skipped, "file")+" skipped as loaded before")
	}
	return strings.Join(parts, ", ")
}

// records says what became of those that were read.
func records(c load.Counts) string {
	text := thousands(c.Read) + " read, " + thousands(c.Written) + " written"
	if c.Written == 0 && c.Ready > 0 {
		text += " (" + thousands(c.Ready) + " staged)"
	} else if c.Unchanged > 0 {
		text += " (" + thousands(c.Unchanged) + " unchanged)"
	}
	text = fmt.Sprintf("%s, %s refused, %s, %s older", text, thousands(c.Refused), plural(c.Duplicates, "duplicate"), thousands(c.Older))
	if c.Corrected > 0 {
		text += "; " + thousands(c.Corrected) + " corrected"
	}
	return text
}

func cleaned(c load.Cleaning) string {
	return "cleaned " + Clean(c.Field) + ": invalid in " + plural(c.Invalid, "record")
}

// pointers returns where the rest is: files, destinations, and the commands that give rows.
func (l Load) pointers() (pointers []pointer) {
	for i, t := range l.Tables {
		add := func(label, text string) {
			if len(l.Tables) > 1 {
				label = Clean(t.Entity) + ", " + label
			}
			pointers = append(pointers, pointer{label, Clean(text)})
		}
		export := func(which string) string {
			if i == 0 {
				return l.Command("loads", "export", l.ID, which)
			}
			return l.Command("loads", "export", l.ID, which, "--entity", t.Entity)
		}
		if exported(t) {
			add("CSV export", cmp.Or(l.Exports[t.Entity], export("--written")))
		}
		if others := t.Destinations[min(1, len(t.Destinations)):]; len(others) > 0 {
			add("also written to", strings.Join(others, ", "))
		}
		if t.Refused > 0 && l.Status != run.Running {
			add("refused records", export("--refused"))
		}
		if t.Amended() && l.Status != run.Running {
			add("corrected values", export("--corrected"))
		}
		if t.Read > 0 && !l.Committed && l.Status != run.Running {
			add("staged records", export("--staged"))
		}
	}
	return pointers
}

// Loads prints a list of loads, as text or Markdown.
func Loads(w io.Writer, format Format, style Style, loads []load.Load, now time.Time) error {
	t := table{
		{title: "load", whole: true}, {title: "status", whole: true}, {title: "pipeline"}, {title: "committed", whole: true},
		{title: "read", right: true, whole: true}, {title: "written", right: true, whole: true}, {title: "refused", right: true, whole: true},
		{title: "started", whole: true},
	}
	for _, l := range loads {
		total, committed := l.Total(), "no"
		switch {
		case l.Committed:
			committed = "yes"
		case l.Unfinished:
			committed = "unfinished"
		case l.DryRun:
			committed = "dry run"
		}
		t.add(cell{text: Clean(l.ID)}, statusCell(l.Status), cell{text: Clean(l.Pipeline)}, cell{text: committed}, cell{text: thousands(total.Read)},
			cell{text: thousands(total.Written)}, cell{text: thousands(total.Refused)}, cell{ago(l.Started, now), dim})
	}
	return writeList(w, format, style, t, "No loads found. Start one with `assay load PIPELINE`.")
}

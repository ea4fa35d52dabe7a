package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/run"
)

// section is a sheet, with tables and remarks under it.
type section struct {
	Sheet
	tables  []table
	remarks []string
}

func (s section) write(w io.Writer, format Format, style Style) error {
	if format != Text && format != Markdown {
		return unsupported(format)
	}
	p := &page{Style: style}
	if format == Markdown {
		p.markdownSheet(s.Sheet)
	} else {
		p.sheet(s.Sheet)
	}
	for _, t := range s.tables {
		if len(t[0].cells) > 0 && format == Markdown {
			p.markdownTable(t)
		} else if len(t[0].cells) > 0 {
			p.gap()
			p.table(2, t)
		}
	}
	for _, remark := range s.remarks {
		if p.gap(); format == Markdown {
			p.line(markdownMessage(remark))
		} else {
			p.message(0, plain, remark)
		}
	}
	return p.writeTo(w)
}

// Percent spells a share from 0 to 1. It never rounds a part to nothing, or to the whole.
func Percent(part *float64) string {
	const whole = 1 << 50
	if part == nil {
		return "–"
	} else if *part == 0 {
		return "0%"
	}
	return share(int64(*part*whole), whole)
}

// Terms spells what a field declares, in the words of the project file.
func Terms(f entity.Field) string {
	terms := []string{string(f.Type), f.Format, f.Token, string(f.Validation), "", string(f.Error), f.ErrorReplacement}
	if f.Required {
		terms[4] = "not empty"
	}
	return cmp.Or(strings.Join(strings.Fields(strings.Join(terms, " ")), " "), "none")
}

// Coverage says how much of a table a measurement is of.
func Coverage(m quality.Measurement) string {
	switch {
	case m.Complete:
		return "100% of " + plural(m.Calculated, "record")
	case m.Records != nil:
		return fmt.Sprintf("%s, incomplete: %s of %s", Percent(m.Coverage), thousands(m.Calculated), plural(*m.Records, "record"))
	}
	return fmt.Sprintf("incomplete: %s of %s", thousands(m.FilesCalculated), plural(m.Files, "file"))
}

// DescribeTask says in one line what has become of a recalculation or an impact preview.
func DescribeTask(t quality.Task, now time.Time) string {
	switch t.Status {
	case quality.Running:
		return fmt.Sprintf("running, %d%% done (%s)", int(100*t.Progress), t.ID)
	case quality.Done:
		return "done " + ago(t.Ended, now)
	}
	return fmt.Sprintf("%s %s: %s", strings.ToLower(string(t.Status)), ago(t.Ended, now), t.Message)
}

// Measured is a table's quality, as it stands or in a picture.
type Measured struct {
	Title string
	quality.Measurement
	Contracts entity.Definition
	// Facts follow those of the measurement, and Remarks its table.
	Facts   [][2]string
	Remarks []string
}

// Write prints it as text or Markdown.
func (m Measured) Write(w io.Writer, format Format, style Style) error {
	facts := [][2]string{{"definition", m.Definition}, {"coverage", Coverage(m.Measurement)}}
	if m.Calculated > 0 {
		facts = append(facts, [2]string{"score", fmt.Sprintf("%s: %s valid, %s incomplete, %s invalid",
			Percent(m.Score), thousands(m.States.Valid), thousands(m.States.Incomplete), thousands(m.States.Invalid))})
	}
	t := table{{title: "field"}, {title: "contract"}, figures("invalid"), figures("missing"), figures("empty"), figures("score")}
	for _, f := range m.Fields {
		counts := make([]cell, 3)
		if f.Score != nil {
			counts = []cell{{text: thousands(f.Invalid)}, {text: thousands(f.Missing)}, {thousands(f.Empty), dim}}
		}
		t.add(cell{text: Clean(f.Field)}, cell{Clean(Terms(entity.Entity{Fields: m.Contracts.Fields}.Field(f.Field))), dim},
			counts[0], counts[1], counts[2], cell{text: Percent(f.Score)})
	}
	return section{Sheet{Title: m.Title, Facts: append(facts, m.Facts...)}, []table{t}, m.Remarks}.write(w, format, style)
}

func figures(title string) column { return column{title: title, right: true, whole: true} }

// Pictures prints a list of them, as text or Markdown.
func Pictures(w io.Writer, format Format, style Style, pictures []quality.Picture, whenEmpty string) error {
	t := table{{title: "picture", whole: true}, {title: "taken", whole: true}, {title: "by"}, {title: "definition"}, figures("records"), figures("coverage"), figures("score")}
	for _, p := range pictures {
		definition, records := cell{text: Clean(p.Definition)}, "–"
		if p.Stale {
			definition = cell{"stale " + definition.text, yellow}
		}
		if p.Records != nil {
			records = thousands(*p.Records)
		}
		t.add(cell{text: Clean(p.ID)}, cell{Moment(p.At), dim}, cell{text: Clean(p.By)}, definition, cell{text: records}, cell{text: Percent(p.Coverage)}, cell{text: Percent(p.Score)})
	}
	return writeList(w, format, style, t, whenEmpty)
}

func changeCell(change *float64) cell {
	switch {
	case change == nil || *change == 0:
		return cell{}
	case *change > 0:
		return cell{"+" + Percent(change), green}
	}
	return cell{"-" + Percent(new(-*change)), red}
}

func changesTable(changes []quality.FieldChange, from, to string) table {
	t := table{{title: "field"}, {title: "contract"}, figures("findings " + from), figures(to), figures("score " + from), figures(to), figures("change")}
	for _, c := range changes {
		var findings, scores [2]cell
		for i, side := range []*quality.FieldScore{c.From, c.To} {
			if findings[i].text, scores[i].text = "–", "–"; side != nil && side.Score != nil {
				findings[i].text, scores[i].text = thousands(side.Findings()), Percent(side.Score)
			}
		}
		contract := cell{"same", dim}
		if c.Redefined {
			contract = cell{"changed", cyan}
		}
		t.add(cell{text: Clean(c.Field)}, contract, findings[0], findings[1], scores[0], scores[1], changeCell(c.Change))
	}
	return t
}

// Comparison prints two pictures side by side, as text or Markdown.
func Comparison(w io.Writer, format Format, style Style, c quality.Comparison) error {
	describe := func(p quality.Picture) string {
		return fmt.Sprintf("%s, %s, definition %s, coverage %s", p.ID, Moment(p.At), p.Definition, Coverage(p.Measurement))
	}
	s := section{tables: []table{changesTable(c.Fields, "before", "after")}, Sheet: Sheet{Title: "Quality of " + c.To.Entity, Facts: [][2]string{
		{"before", describe(c.From)}, {"after", describe(c.To)}, {"score", Percent(c.From.Score) + " → " + Percent(c.To.Score)},
	}}}
	if !c.From.Complete || !c.To.Complete {
		s.remarks = append(s.remarks, "A picture with incomplete coverage has scores for only some of the records.")
	} else if !c.Comparable {
		s.remarks = append(s.remarks, "The definitions differ, so a change of score need not be one of the data.")
	}
	return s.write(w, format, style)
}

// Impact prints a finished impact preview with what depends on the proposed fields, as text or Markdown.
func Impact(w io.Writer, format Format, style Style, task quality.Task, changes []string, dependencies []quality.Dependency, remarks ...string) error {
	moves := table{{title: "from", whole: true}, {title: "to", whole: true}, figures("records")}
	for _, move := range task.Impact.Moves {
		moves.add(stateCell(move.From), stateCell(move.To), cell{text: thousands(move.Records)})
	}
	return section{
		Sheet{Title: fmt.Sprintf("%s of %s in %s would change state", thousands(task.Impact.Changed), plural(task.Records, "record"), task.Entity), Facts: [][2]string{{"proposed", strings.Join(changes, "\n")}}},
		[]table{moves, changesTable(task.Impact.Fields, "now", "then"), dependenciesTable(dependencies)}, remarks,
	}.write(w, format, style)
}

func dependenciesTable(dependencies []quality.Dependency) table {
	t := table{{title: "field"}, {title: "needed by"}, {title: "how"}}
	for _, d := range dependencies {
		t.add(cell{text: Clean(d.Field)}, cell{text: Clean(d.Kind + " " + d.Name)}, cell{text: Clean(d.How)})
	}
	return t
}

// Dependencies prints what depends on some fields, as text or Markdown.
func Dependencies(w io.Writer, format Format, style Style, dependencies []quality.Dependency) error {
	return writeList(w, format, style, dependenciesTable(dependencies), "Nothing depends on these fields.")
}

var stateLooks = map[check.State]run.Status{check.Valid: run.Passed, check.Incomplete: run.FailedModerate, check.Invalid: run.FailedCritical, check.Unchecked: run.AwaitingRun}

func stateCell(state check.State) cell {
	l := lookOf(stateLooks[state])
	return cell{l.mark + " " + Clean(string(state)), l.color}
}

// Checked prints the state and the findings of typed records, as text or Markdown.
func Checked(w io.Writer, format Format, style Style, records []quality.Checked) error {
	t := table{figures("record"), {title: "state", whole: true}, {title: "findings"}}
	for i, record := range records {
		lead := []cell{{text: thousands(i + 1)}, stateCell(record.State)}
		if len(record.Findings) == 0 {
			t.add(append(lead, cell{})...)
		}
		for _, finding := range record.Findings {
			t.add(append(lead, cell{text: Clean(finding.Message)})...)
			lead = make([]cell, 2)
		}
	}
	return writeList(w, format, style, t, "")
}

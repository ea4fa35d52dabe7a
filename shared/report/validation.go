package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/run"
)

// Validation is a load's checks by stage, with what corrections have done.
type Validation struct {
	Load, Pipeline string
	Stages         []load.StageReport
	// Command returns the command line that has some words after "assay".
	Command func(words ...string) string
}

// corrected says how much of a check's failure corrections have taken away.
func corrected(c load.CheckReport) string {
	if c.AllCorrected {
		return "after " + thousands(c.Corrected) + " corrected"
	}
	return fmt.Sprintf("%s more corrected (%s of the failures)", thousands(c.Corrected), share(c.Corrected, c.Corrected+c.Outstanding))
}

// Amendments returns each original beside its correction. It leaves out the columns that say nothing.
func Amendments(list []load.Amendment) Sample {
	s := Sample{Columns: []string{"file", "row", "key", "field", "original", "corrected", "by", "outcome"}}
	for _, a := range list {
		if !slices.Contains(load.Changes, a.Outcome) {
			a.Corrected = new("(unchanged)")
		}
		s.Rows = append(s.Rows, []string{
			a.File, strconv.FormatInt(a.Row, 10), a.Key, a.Field, *cmp.Or(a.Original, new("")), *cmp.Or(a.Corrected, new("")), a.Correction, a.Outcome,
		})
	}
	for name, usual := range map[string]string{"key": "", "outcome": load.Amended} {
		if i := slices.Index(s.Columns, name); !slices.ContainsFunc(s.Rows, func(row []string) bool { return row[i] != usual }) {
			s.Columns = slices.Delete(s.Columns, i, i+1)
			for r := range s.Rows {
				s.Rows[r] = slices.Delete(s.Rows[r], i, i+1)
			}
		}
	}
	return s
}

// Write prints the report as text or Markdown.
func (v Validation) Write(w io.Writer, format Format, style Style) error {
	p := &page{Style: style}
	heading, show := func(text string) { p.line(p.paint(bold, text)) }, func(t table) { p.table(2, t) }
	if format == Markdown {
		heading, show = func(text string) { p.line("### ", escapeMarkdown(text), "\n") }, p.markdownTable
	} else if format != Text {
		return unsupported(format)
	}
	heading("Pipeline " + Clean(v.Pipeline) + ", " + Clean(v.Load))
	if len(v.Stages) == 0 {
		p.line("No such checks.")
	}
	var more []string
	for _, stage := range v.Stages {
		p.gap()
		heading(Clean(stage.Entity) + ", " + Clean(cmp.Or(stage.Stage, "no stage")))
		show(checksOf(stage))
		for _, c := range stage.Checks {
			if len(c.Amendments) == 0 {
				continue
			}
			p.gap()
			heading("Corrections for " + Clean(c.Label()))
			if show(Amendments(c.Amendments).table()); int64(len(c.Amendments)) < c.Corrected+c.Uncorrected && !slices.Contains(more, stage.Entity) {
				more = append(more, stage.Entity)
			}
		}
	}
	p.gap()
	for _, name := range more {
		command := Clean(v.Command("loads", "export", v.Load, "--corrected", "--entity", name))
		if format == Markdown {
			command = markdownCode(command)
		}
		p.line("All corrected values: ", command)
	}
	return p.writeTo(w)
}

func checksOf(stage load.StageReport) table {
	t := table{
		{title: "status", whole: true}, {title: "check"}, {title: "checked", right: true, whole: true}, {title: "corrected", right: true, whole: true},
		{title: "share", right: true, whole: true}, {title: "outstanding", right: true, whole: true}, {title: "run", whole: true},
	}
	for _, c := range stage.Checks {
		status, part, id := cell{notMade.mark + " " + notMade.word, notMade.color}, "", ""
		if c.Status != "" {
			status = statusCell(c.Status)
		}
		if c.AllCorrected {
			status.text += ", corrected"
		}
		if c.Corrected > 0 {
			part = share(c.Corrected, c.Corrected+c.Outstanding)
		}
		if c.Outstanding > 0 || c.Status == run.Error {
			id = Clean(c.Run)
		}
		t.add(status, cell{text: Clean(c.Label())}, cell{text: thousands(c.Checked)}, cell{text: thousands(c.Corrected)}, cell{text: part},
			cell{text: thousands(c.Outstanding)}, cell{id, dim})
	}
	return t
}

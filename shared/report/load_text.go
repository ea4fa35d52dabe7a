package report

import (
	"io"
	"slices"

	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/run"
)

// writeText ends with whether anything was committed, because the end is what stays on the screen.
func (l Load) writeText(w io.Writer, style Style) error {
	p, made := &page{Style: style}, l.checks()
	p.line(p.paint(bold, "Pipeline "+Clean(l.Pipeline)), "  ", p.paint(dim, Clean(l.ID)))
	for _, t := range l.Tables {
		if t.Read > 0 || len(t.Checks) > 0 {
			p.gap()
			p.loadChecks(l, t)
		}
		for _, c := range t.Cleaned {
			p.gap()
			p.paragraph("  "+p.paint(cyan, "~")+" ", 4, plain, cleaned(c))
			p.evidence(l.Samples[c.Run], made.pointers(l.Runs[c.Run]))
		}
	}
	for _, stage := range l.Stages {
		for _, c := range stage.Checks {
			if len(c.Amendments) > 0 {
				p.gap()
				p.paragraph("  "+p.paint(cyan, "~")+" ", 4, plain, "corrections for "+Clean(c.Label())+": matched in "+plural(c.Corrected+c.Uncorrected, "record"))
				p.evidence(Amendments(c.Amendments), nil)
			}
		}
	}
	p.gap()
	p.problems(made)
	look := lookOf(l.Status)
	p.paragraph(p.paint(look.color, look.mark)+" ", 2, look.color, l.outcome())
	if cause := l.cause(); cause != "" {
		p.message(2, plain, look.word+": "+cause)
	}
	p.facts([][2]string{{"checks", l.tally()}, {"records", records(l.Total())}, {"took", l.took()}})
	p.gap()
	p.evidence(Sample{}, l.pointers())
	return p.writeTo(w)
}

func (p *page) loadChecks(l Load, t load.Report) {
	p.line(p.paint(bold, Clean(t.Entity)), "  ", p.paint(dim, intake(t)))
	const longName = 40
	nameWidth := 0
	for _, c := range t.Checks {
		if w := width(Clean(c.Label())); w <= longName {
			nameWidth = max(nameWidth, w)
		}
	}
	for _, stage := range t.ByStage(load.AllChecks) {
		if stage.Stage != "" {
			p.line("  ", p.paint(dim, "stage "), Clean(stage.Stage))
		}
		for _, c := range stage.Checks {
			look, summary := l.result(t, c)
			p.item(look, Clean(c.Label()), nameWidth, summary)
		}
	}
	if len(l.Tables) > 1 {
		p.paragraph("", 2, plain, records(t.Counts))
	}
}

// writeMarkdown starts with whether anything was committed, because a comment is read from the top.
func (l Load) writeMarkdown(w io.Writer) error {
	p, made := &page{}, l.checks()
	p.line("## ", lookOf(l.Status).emoji, " Assay: ", escapeMarkdown(Clean(l.Pipeline)), ". ", escapeMarkdown(l.outcome()))
	if cause := l.cause(); cause != "" {
		p.markdownBlock(cleanLines(cause))
	}
	p.gap()
	p.markdownFacts([][2]string{{"load", l.ID}, {"checks", l.tally()}, {"records", records(l.Total())}, {"took", l.took()}})
	for _, to := range l.pointers() {
		p.line("- **", escapeMarkdown(to.label), "**: ", markdownCode(to.command))
	}
	var blocks []string
	for _, status := range slices.Backward(run.Statuses) {
		for _, runs := range made.problems(status) {
			blocks = append(blocks, made.markdownProblem(runs))
		}
	}
	for _, t := range l.Tables {
		blocks = append(blocks, l.markdownTable(t))
	}
	for _, block := range blocks {
		if p.gap(); p.text.Len()+len(block) > commentSize {
			p.line("No room here for the rest: see ", markdownCode(l.Command("loads", "show", l.ID)), ".")
			break
		}
		p.text.WriteString(block)
	}
	return p.writeTo(w)
}

func (l Load) markdownTable(t load.Report) string {
	var p page
	p.line("### ", escapeMarkdown(Clean(t.Entity)))
	p.gap()
	p.line(intake(t), ": ", records(t.Counts))
	checks := table{{title: "stage"}, {title: "check"}, {title: "result"}}
	for _, stage := range t.ByStage(load.AllChecks) {
		for _, c := range stage.Checks {
			look, summary := l.result(t, c)
			checks.add(cell{text: Clean(c.Stage)}, cell{text: look.emoji + " " + Clean(c.Label())}, cell{text: summary})
		}
	}
	if len(t.Checks) > 0 {
		p.markdownTable(checks)
	}
	for _, c := range t.Cleaned {
		p.line("- ", escapeMarkdown(cleaned(c)), ": ", markdownCode(l.Command("details", c.Run)))
	}
	return p.text.String()
}

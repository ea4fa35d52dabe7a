package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
	"github.com/assaydata/assay/shared/value"
)

// mostAttempts is more than can be needed: one guess, and one mending each of boundaries, limits, styles and types.
const mostAttempts = 6

// scanned is all the parts of one relation, added up.
type scanned struct {
	// first is the number of the relation's first batch.
	first   int
	parts   []part
	reports []source.Report
	tallies []check.Tally
	// err says why the source could not be read.
	err       error
	firstRows []int64
	doubts    map[check.Use]*value.Doubt
}

// summary is the work of Summarize, once the plan has proved right.
type summary struct {
	*Execution
	scans  map[*check.Relation]*scanned
	merged []merged
	// fetched holds the local path of each blob of rows that a rule has needed.
	fetching     sync.Mutex
	fetched      map[string]string
	fetchedBytes map[string]int64
}

// Summarize records the verdicts and returns nil. If the whole of the data shows that the plan guessed wrongly,
// about where a batch starts or how a field is spelled, it records nothing and returns the steps of a better plan.
func (x *Execution) Summarize(ctx context.Context, attempt int) (*Steps, error) {
	if err := x.load(ctx, attempt); err != nil {
		return nil, err
	}
	s := &summary{Execution: x, scans: map[*check.Relation]*scanned{}, merged: make([]merged, x.manifest.Merges), fetched: map[string]string{}, fetchedBytes: map[string]int64{}}
	for table, r := range x.program.Relations {
		var err error
		if s.scans[r], err = x.gather(ctx, table); err != nil {
			return nil, err
		}
	}
	err := x.each(ctx, len(s.merged), func(ctx context.Context, share int) error {
		err := x.ReadJSON(ctx, x.key(attempt, "merge", share), &s.merged[share])
		return cmp.Or(err, x.followed(s.merged[share].Plan))
	})
	if err != nil {
		return nil, err
	}
	if better, err := s.review(ctx); err != nil {
		return nil, err
	} else if better != nil && attempt >= mostAttempts {
		return nil, errors.New("the source reads differently each time: is it being written to?")
	} else if better != nil {
		x.cut(ctx, better)
		steps, err := x.publish(ctx, better)
		return &steps, err
	}
	return nil, s.recordAll(ctx)
}

func (x *Execution) followed(plan string) error {
	if plan != x.manifest.Digest {
		return errors.New("the run was planned twice, and its source changed in between")
	}
	return nil
}

// gather reads every part of a table. One that is missing is an error, never a pass.
func (x *Execution) gather(ctx context.Context, table int) (*scanned, error) {
	r := x.program.Relations[table]
	s := &scanned{first: x.manifest.firstBatch(table), parts: make([]part, len(r.Table.Batches))}
	for _, p := range r.Probes {
		s.tallies = append(s.tallies, p.NewTally())
	}
	err := x.each(ctx, len(s.parts), func(ctx context.Context, i int) error {
		err := x.ReadJSON(ctx, x.key(x.manifest.Attempt, "part", s.first+i), &s.parts[i])
		return cmp.Or(err, x.followed(s.parts[i].Plan))
	})
	if err != nil {
		return nil, err
	}
	for _, p := range s.parts {
		if p.Err != "" {
			s.err = errors.New(p.Err)
			break
		}
		s.reports = append(s.reports, p.Reports...)
		if slices.ContainsFunc(p.Reports, func(report source.Report) bool { return report.Fault != "" }) {
			break
		}
		for probe, tally := range p.Tallies {
			s.tallies[probe].Add(tally)
		}
	}
	if err := r.Table.Prove(s.reports); err != nil && s.err == nil {
		s.err = err
	}
	s.firstRows = r.Table.FirstRows(s.reports)
	return s, nil
}

// review holds the plan's guesses against all the data, and returns a better plan if one was wrong.
func (s *summary) review(ctx context.Context) (*manifest, error) {
	better, wrong := *s.manifest, ""
	better.Data = nil
	for _, r := range s.program.Relations {
		scan, table := s.scans[r], *r.Table
		data := &check.Data{Table: &table, Err: r.Err, Readings: r.Readings}
		better.Data = append(better.Data, data)
		if errors.Is(scan.err, source.ErrBoundary) {
			better.Exact, wrong = true, r.Entity.Name+": a batch started inside a record"
		} else if scan.err == nil && len(scan.parts) > 0 {
			evidence := check.Evidence{}
			for _, p := range scan.parts {
				evidence.Add(p.Evidence)
			}
			var misread bool
			if data.Readings, misread, scan.doubts = r.Settle(evidence); misread {
				wrong = r.Entity.Name + ": later rows spell a number or a date otherwise than the first"
			} else if len(scan.doubts) > 0 && better.Trimmed && !better.ReadAll {
				better.ReadAll, wrong = true, r.Entity.Name+": only rows past the limit can tell how a number or a date is spelled"
			}
		}
	}
	if wrong == "" {
		program, err := check.Compile(ctx, s.db, s.input(&better))
		if err != nil {
			return nil, err
		}
		for i, r := range program.Relations {
			if r.Fingerprint() != s.program.Relations[i].Fingerprint() {
				wrong = r.Entity.Name + ": later rows need another type than the first"
			}
		}
	}
	if wrong == "" {
		return nil, nil
	}
	better.Log = append(slices.Clone(better.Log), wrong+", so the source was read again")
	return &better, nil
}

func (s *summary) recordAll(ctx context.Context) error {
	if slices.ContainsFunc(s.program.Checks, func(c *check.Check) bool { return c.Whole != nil }) {
		if err := s.db.SetThreads(ctx, s.Limits.Threads); err != nil {
			return err
		}
	}
	var group errgroup.Group
	group.SetLimit(s.Limits.Threads)
	for i := range s.program.Checks {
		group.Go(func() error { return s.record(ctx, i) })
	}
	return group.Wait()
}

// record stores one run's details, and then its verdict. A run that has ended meanwhile stays as it is.
func (s *summary) record(ctx context.Context, index int) error {
	id := s.job.Runs[index]
	if current, err := s.Runs.Get(ctx, id); err != nil || current.Status != run.Running {
		return err
	}
	outcome, err := s.judge(ctx, index)
	if transient(ctx, err) {
		return err
	} else if err != nil {
		outcome = run.Errored(err)
	}
	outcome.Log, outcome.Batches = append(s.log(s.program.Checks[index]), outcome.Log...), len(s.program.Relations[0].Table.Batches)
	ended, err := s.Runs.Finish(ctx, id, outcome, s.Clock())
	if errors.Is(err, store.ErrFinished) {
		err = nil
	}
	if err == nil && len(ended.Tables) == 0 {
		return s.Details.Delete(ctx, id)
	}
	return err
}

func (s *summary) judge(ctx context.Context, index int) (run.Outcome, error) {
	c := s.program.Checks[index]
	if err := s.obstacle(ctx, c); err != nil {
		return run.Outcome{}, err
	}
	own := s.scans[c.Probes[0].Relation]
	totals := check.Totals{Tally: own.tallies[c.Probes[0].Place]}
	for _, file := range c.Probes[0].Relation.Table.Files {
		totals.Blank, totals.Titles = totals.Blank+file.Blank, totals.Titles+file.Titles
	}
	for _, report := range own.reports {
		totals.Blank += report.Blank
	}
	d := &detailer{summary: s, ctx: ctx, calls: s.db.Calls(), index: index, check: c}
	defer d.calls.Close()
	defer d.closeOpened()
	if failed := totals.Failed() + d.matchFailureCount(); s.Limits.StepRows > 0 && failed > s.Limits.StepRows {
		return run.Outcome{}, fmt.Errorf("%d of %d rows fail, and at most %d can be kept: narrow the rule with a filter or a limit to see them",
			failed, totals.Checked(), s.Limits.StepRows)
	} else if c.Records != nil {
		return d.judgeScript(totals)
	}
	tables, err := d.writeDetails(&totals)
	if err == nil && c.Output != nil {
		err = d.recordRewritten()
	}
	if err != nil {
		return run.Outcome{}, err
	}
	outcome := c.Judge(totals)
	if c.Grades() {
		outcome = c.Grade(own.tallies)
	}
	outcome.Tables = tables
	return outcome, nil
}

func (s *summary) rowsRead(r *check.Relation) (rows int64) {
	for _, report := range s.scans[r].reports {
		rows += report.Rows
	}
	return rows
}

// obstacle returns what stands in the way of a verdict: a mistake in the rule, a broken source, or a value with two readings.
func (s *summary) obstacle(ctx context.Context, c *check.Check) error {
	if c.Err != nil {
		return c.Err
	}
	for _, p := range c.Probes {
		if err := s.scans[p.Relation].err; err != nil {
			return err
		}
	}
	for _, share := range s.merged[:s.manifest.KeyShares] {
		if share.Err != "" && len(c.Matches) > 0 {
			return errors.New(share.Err)
		}
	}
	if err := s.tooLarge(c, s.rowsRead); err != nil {
		return err
	}
	for _, use := range c.Uses {
		if scan := s.scans[use.Relation]; scan.doubts[use] != nil {
			doubt := scan.doubts[use]
			return fmt.Errorf("%s: %s %s", s.reader.Place(ctx, use.Relation.Table, scan.reports, doubt.At), use.Field, doubt)
		}
	}
	return nil
}

// log says how a rule's sources were read.
func (s *summary) log(c *check.Check) []string {
	lines := slices.Clone(s.manifest.Log)
	for i, r := range s.program.Relations {
		if i == 0 || slices.ContainsFunc(c.Probes, func(p *check.Probe) bool { return p.Relation == r }) {
			lines = append(lines, r.Table.Describe(s.scans[r].reports)...)
		}
	}
	for _, use := range slices.Compact(slices.Clone(c.Uses)) {
		if line := use.Describe(); !slices.Contains(lines, line) && c.Err == nil {
			lines = append(lines, line)
		}
	}
	return lines
}

package engine

import (
	"context"
	"errors"
	"os"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
)

// DataError is a fault of the data, or of a rule, that stands in the way of Verdicts.
type DataError struct{ error }

// unkept is the Work of an execution whose steps all share memory.
type unkept struct{ store.Blobs }

func (unkept) Put(_ context.Context, _, path string) error { return os.Remove(path) }

// Verdicts judges a small local file of JSON Lines by a job's one rule, in the caller's instance, and records nothing.
// It returns the compiled rule, and for each of its probes the verdict on each row.
func (e *Engine) Verdicts(ctx context.Context, db *duck.DB, job Job) (*check.Check, [][]int16, error) {
	own := *e
	own.Work = unkept{e.Work}
	x := &Execution{Engine: &own, job: job, temp: e.Temp, db: db, reader: own.Reader(job.Dir, job.Now, db, e.Temp), confined: true}
	_, err := x.Plan(ctx)
	for err == nil && x.manifest.Attempt <= mostAttempts {
		c, r := x.program.Checks[0], x.program.Relations[0]
		if c.Err != nil {
			return nil, nil, &DataError{c.Err}
		}
		scan, verdicts := x.scanVerdicts(ctx, r)
		s := &summary{Execution: x, scans: map[*check.Relation]*scanned{r: scan}}
		var better *manifest
		if better, err = s.review(ctx); better != nil {
			x.cut(ctx, better)
			_, err = x.publish(ctx, better)
		} else if obstacle := s.obstacle(ctx, c); err == nil && obstacle != nil {
			return nil, nil, &DataError{obstacle}
		} else if err == nil {
			return c, verdicts, nil
		}
	}
	if err == nil {
		err = errors.New("the records read differently each time")
	}
	return nil, nil, err
}

func (x *Execution) scanVerdicts(ctx context.Context, r *check.Relation) (*scanned, [][]int16) {
	s, verdicts := &scanned{}, make([][]int16, len(r.Probes))
	for _, batch := range r.Table.Batches {
		query, places := &scanQuery{}, make([]int, len(r.Probes))
		for i, p := range r.Probes {
			places[i] = query.argument(p.Column())
		}
		query.consume = func(args []duck.Vector, _ []bool) {
			for i, place := range places {
				verdicts[i] = append(verdicts[i], duck.Values[int16](args[place])...)
			}
		}
		result, err := x.scan(ctx, r, batch, query)
		if s.parts, s.reports = append(s.parts, part{scanResult: result}), append(s.reports, result.Reports...); errors.Is(err, source.ErrFault) {
			break
		} else if err != nil {
			s.err = err
			return s, nil
		}
	}
	s.err = r.Table.Prove(s.reports)
	return s, verdicts
}

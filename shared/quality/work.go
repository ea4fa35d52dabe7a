package quality

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/store"
)

// plan pins a task's files, and divides those that it has to read.
type plan struct {
	// Listing is nil for a table in a database, which is one group.
	Listing *source.Table `json:"listing"`
	Groups  [][]int       `json:"groups"`
}

func (p plan) files(group int) *source.Table {
	if p.Listing == nil {
		return nil
	}
	return p.Listing.Only(p.Groups[group])
}

// share returns the part of the table's bytes that a group has.
func (p plan) share(group int) float64 {
	if p.Listing == nil {
		return 1
	}
	bytes := func(files []source.File) (sum float64) {
		for _, file := range files {
			sum += float64(file.End + 1)
		}
		return sum
	}
	return bytes(p.files(group).Files) / bytes(p.Listing.Files)
}

// errWaiting means that a job is under way.
var errWaiting = errors.New("the task has to wait")

// Advance does as much of a task as can be done without waiting, and reports whether there is no more for this owner to do.
// An error means that the call is worth repeating: any other failure ends the task.
func (m Meter) Advance(ctx context.Context, id, owner string) (done bool, _ error) {
	r, err := m.read(ctx, id)
	if err != nil || r.Owner != owner {
		return err == nil, err
	}
	switch err = m.work(ctx, &r); {
	case errors.Is(err, errWaiting), errors.Is(err, store.ErrConflict): // The next pass finds out who else has written.
		return false, nil
	case err != nil && (ctx.Err() != nil || errors.Is(err, store.ErrUnavailable)):
		return false, err
	case err != nil:
		err = m.Fail(ctx, id, owner, err)
	}
	return err == nil, err
}

// Drive takes a task to its end, in a home whose Launch waits. If the context ends first, so does the task.
func (m Meter) Drive(ctx context.Context, id, owner string) error {
	const pause, mostFailures = 200 * time.Millisecond, 4
	for failures := 0; ; {
		done, err := m.Advance(ctx, id, owner)
		if err != nil {
			failures++
		}
		switch {
		case done:
			return nil
		case ctx.Err() != nil:
			return m.interrupt(ctx, id, owner, "it was interrupted")
		case failures == mostFailures:
			return m.Fail(ctx, id, owner, err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause << failures):
		}
	}
}

func (m Meter) work(ctx context.Context, r *record) error {
	p, err := m.plan(ctx, r)
	for err == nil && r.Next < len(p.Groups) {
		err = m.readGroup(ctx, r, p)
	}
	if err != nil {
		return err
	}
	_, err = m.end(ctx, r.ID, Done, "", func(ended *record) bool {
		if ended.Progress = 1; ended.Proposed != nil {
			ended.Impact = ended.Tally.impact(ended.Table.Entity, *ended.Proposed)
		}
		return ended.Next == len(p.Groups)
	})
	return err
}

// plan returns the task's, and makes it if there is none. It counts from when the record names it.
func (m Meter) plan(ctx context.Context, r *record) (p plan, err error) {
	if r.Plan != "" {
		err = m.Engine.ReadKept(ctx, r.Plan, &p)
		return p, err
	}
	if p.Groups = [][]int{nil}; !r.Table.inDatabase() {
		s, err := m.survey(ctx, r.Table)
		if err != nil {
			return p, err
		} else if r.Proposed != nil {
			s.current, s.others = nil, nil
		}
		var unneeded []part
		p.Listing, r.Files, r.FilesKept, r.Progress = s.listing, len(s.stamps), len(s.stamps), 1
		p.Groups, unneeded = m.groups(s)
		for _, old := range slices.Concat(s.others, unneeded) {
			r.Obsolete = append(r.Obsolete, old.Run)
		}
		for group, places := range p.Groups {
			r.FilesKept, r.Progress = r.FilesKept-len(places), max(r.Progress-p.share(group), 0)
		}
	}
	r.Plan = folderOf(r.ID) + "/plan-" + rand.Text() + ".json"
	if err := m.Engine.Keep(ctx, r.Plan, p); err != nil {
		return p, err
	}
	return p, m.write(ctx, r)
}

// readGroup has the engine read the next group, and stores the result in one commit with the task's step forward.
func (m Meter) readGroup(ctx context.Context, r *record, p plan) error {
	if id := run.DerivedID(r.Started, fmt.Sprint(r.ID, "/", r.Next)); r.Run != id {
		r.Run, r.Share = id, p.share(r.Next)
		if err := m.write(ctx, r); err != nil {
			return err
		}
	}
	files := p.files(r.Next)
	ended, err := m.execute(ctx, r.Run, r.ID, r.job(files))
	if err != nil {
		return err
	}
	var writes []store.Write
	if r.Proposed != nil {
		r.Tally.add(ended)
	} else {
		write, err := m.parts(r.Entity).Storing(ctx, ended.ID, store.AnyVersion, newPart(r.Table, files, ended))
		if writes = append(writes, write); err != nil {
			return err
		}
	}
	r.FilesRead, r.Records, r.Progress = r.FilesRead+len(p.Groups[r.Next]), r.Records+ended.Checked, min(r.Progress+r.Share, 1)
	r.Next, r.Run, r.Failures = r.Next+1, "", 0
	return m.write(ctx, r, writes...)
}

func (r *record) job(files *source.Table) engine.Job {
	job, own := r.Table.job(files), rule.Rule{Name: "quality of " + r.Entity, Kind: check.Grading}
	if r.Proposed != nil {
		job.Entities, own = append(job.Entities, *r.Proposed), rule.Rule{Name: "impact on " + r.Entity, Kind: check.Previewing}
	}
	// The colon keeps the id from being that of a rule of the project.
	own.ID, own.Entity, own.Severity = string(own.Kind)+":"+store.FoldKey(r.Entity), r.Entity, rule.Moderate
	job.Rules, job.Now = []rule.Rule{own}, r.Started
	return job
}

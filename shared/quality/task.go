package quality

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/store"
)

// Kind says what a task is for.
type Kind string

// The kinds.
const (
	Recalculation Kind = "recalculation"
	Preview       Kind = "impact"
)

// Status is the state of a task. That it is Done says nothing of the records.
type Status string

// The statuses.
const (
	Running Status = "RUNNING"
	Done    Status = "DONE"
	Failed  Status = "ERROR"
	Aborted Status = "ABORTED"
)

// Task is a pass over a table's stored records, in the background.
type Task struct {
	ID         string    `json:"id"`
	Kind       Kind      `json:"kind" enum:"recalculation,impact"`
	Entity     string    `json:"entity"`
	Definition string    `json:"definitionId" doc:"The entity's when the task started."`
	Status     Status    `json:"status" enum:"RUNNING,DONE,ERROR,ABORTED"`
	Message    string    `json:"message"`
	By         string    `json:"by" doc:"Empty if Assay started it."`
	Started    time.Time `json:"started"`
	Ended      time.Time `json:"ended,omitzero"`

	Files     int     `json:"files" doc:"All that the table has."`
	FilesKept int     `json:"filesKept" doc:"Those whose earlier results still hold, and which are not read."`
	FilesRead int     `json:"filesRead"`
	Records   int64   `json:"records" doc:"Those that it has read so far."`
	Progress  float64 `json:"progress" doc:"The share of the table's bytes that are done, from 0 to 1."`

	Impact *Impact `json:"impact,omitempty" doc:"The result of an impact preview, once it is DONE."`
}

const idPrefix = "quality-"

// IsID reports whether a name is, or starts with, the id of a task.
func IsID(name string) bool { return strings.HasPrefix(name, idPrefix) }

// record is a task as it is stored. Each change to it is a conditional write, so an owner that has been ousted changes nothing.
type record struct {
	Task
	Table Table `json:"table"`
	// Proposed is the entity as a preview would have it, and Tally what that has found so far.
	Proposed *entity.Entity `json:"proposed,omitempty"`
	Tally    tally          `json:"tally,omitzero"`
	// Owner is whoever is working on it, or "".
	Owner string `json:"owner,omitempty"`
	// Plan is the key of its plan, and Next the number of the group that it is at.
	Plan string `json:"plan,omitempty"`
	Next int    `json:"next,omitempty"`
	// Run is the last that it has launched, and Share the part of the progress that this is to bring.
	Run   string  `json:"run,omitempty"`
	Share float64 `json:"share,omitempty"`
	// Failures counts the recalculations in a row that have ended in ERROR and calculated nothing. Retry is when the next is due.
	Failures int       `json:"failures,omitempty"`
	Retry    time.Time `json:"retry,omitzero"`
	// Follows is the table's recalculation before it, or "".
	Follows string `json:"follows,omitempty"`
	// Obsolete holds the runs of the parts that it has put out of date.
	Obsolete []string `json:"obsolete,omitempty"`

	version int64
}

// folderOf is among those of loads, since on AWS the same function does the work.
func folderOf(id string) string { return load.Folder + "/" + id }

func (m Meter) tasks() store.Shelf[record] { return shelf[record](m, "tasks") }

// open lists the tasks that have something left to do: to run, or to be cleared up after.
func (m Meter) open() store.Shelf[struct{}] { return shelf[struct{}](m, "tasks/open") }

func (m Meter) read(ctx context.Context, id string) (record, error) {
	found, err := m.tasks().Get(ctx, id)
	if found.Value.version = found.Version; err != nil {
		err = fmt.Errorf("task %.60q: %w", id, err)
	}
	return found.Value, err
}

// write stores a record that has been read, with any other writes, or returns store.ErrConflict.
func (m Meter) write(ctx context.Context, r *record, others ...store.Write) error {
	err := m.tasks().Put(context.WithoutCancel(ctx), r.ID, r.version, *r, others...)
	if err == nil {
		r.version++
	}
	return err
}

// Batches tells how many batches of an execution are done, of those planned so far.
type Batches func(ctx context.Context, execution string) (done, total int, err error)

// Task returns one and how far it has come, or store.ErrNotFound.
func (m Meter) Task(ctx context.Context, id string, batches Batches) (Task, error) {
	r, err := m.read(ctx, id)
	if err != nil || r.Status != Running || r.Run == "" {
		return r.Task, err
	}
	launched, err := m.Engine.Runs.Get(ctx, r.Run)
	if errors.Is(err, store.ErrNotFound) {
		return r.Task, nil
	} else if err != nil {
		return r.Task, err
	}
	// One more step sums up the batches.
	if done, total, err := batches(ctx, launched.Execution); err == nil {
		r.Progress += r.Share * float64(done) / float64(total+1)
	}
	return r.Task, nil
}

package service

import (
	"context"
	"time"

	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/schedule"
)

// Executor is the port that takes jobs through the engine's steps.
type Executor interface {
	// Name names the execution that has a run.
	Name(runID string) string
	// Execute starts the jobs. An executor that also waits for them aborts them if the context ends first.
	Execute(ctx context.Context, jobs []engine.Job) error
}

// Loader is the port that takes loads through the gate. Given the id of a task of package quality, it takes that through the meter.
type Loader interface {
	// Owner names a new owner for a load that this process is about to start or resume.
	Owner(loadID string) string
	// Start has Gate.Advance or Gate.Drive called with that owner until it is done. It does not wait.
	Start(ctx context.Context, loadID, owner string) error
	// Alive reports whether an owner may still be working on its load.
	Alive(ctx context.Context, owner string) (bool, error)
	// Launch is the gate's.
	Launch(ctx context.Context, job engine.Job) error
}

// Scheduler is the port that delivers Ticks. A schedule's name follows from its content, so none is ever changed.
type Scheduler interface {
	// Names lists the schedules that exist.
	Names(ctx context.Context) ([]string, error)
	// Create adds a schedule, and is content to find it there. A name is up to 64 letters, digits and hyphens.
	Create(ctx context.Context, name string, when schedule.Schedule) error
	// Delete removes a schedule, and is content to find it gone.
	Delete(ctx context.Context, name string) error
}

// Tick says that a schedule is due. It may come more than once.
type Tick struct {
	Schedule string    `json:"schedule"`
	Time     time.Time `json:"time"`
}

// Events is the port through which finished runs are announced, at least once.
type Events interface {
	Announce(ctx context.Context, runs []run.Run) error
}

// Progress is the port that tells how far an execution has come.
type Progress interface {
	// Batches returns how many are done of those planned so far, or zeros if nothing is known.
	Batches(ctx context.Context, execution string) (done, total int, err error)
}

// Subscriptions is the port of a home in which an address must agree to get mail.
type Subscriptions interface {
	// Subscribe asks those of the addresses that have not been asked, and drops all others.
	Subscribe(ctx context.Context, addresses []string) error
	// Unconfirmed returns the addresses that have been asked and have not agreed.
	Unconfirmed(ctx context.Context) ([]string, error)
}

// Downloads is the port of a home whose answers cannot be large.
type Downloads interface {
	// Details returns an address at which a blob of the details can be fetched for a short while, under a file name.
	Details(ctx context.Context, key, fileName string) (string, error)
	// File takes over a local file, and returns such an address for it.
	File(ctx context.Context, path, fileName string) (string, error)
}

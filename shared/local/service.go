package local

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/assaydata/assay/shared/assistant"
	"github.com/assaydata/assay/shared/local/post"
	"github.com/assaydata/assay/shared/local/timer"
	"github.com/assaydata/assay/shared/notify"
	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/service"
)

// Settings are those of a service on this machine.
type Settings struct {
	// Dir is the project's folder, and Project its file.
	Dir, Project string
	// SMTP is the value of ASSAY_SMTP_URL.
	SMTP string
	// Serving makes the service fire schedules, and send every message that is due. A command does neither.
	Serving bool
	// Loading makes a command finish the loads that were cut short while they wrote, as a server does.
	Loading bool

	Dev                 bool
	Address, AdminToken string
	OIDC                service.OIDC
	Assistant           assistant.Endpoint
}

// Service is the service of a state folder, with its work in the background. It must be stopped before its home is closed.
type Service struct {
	*service.Service
	home    *Home
	worker  *worker
	metrics *metrics
	serving bool
	// due wakes the sender of messages.
	due chan struct{}

	stopLoops context.CancelFunc
	loops     sync.WaitGroup
}

const (
	// poolLimit is how many executions of a pool run at once, unless the project says otherwise.
	poolLimit  = 4
	sweepEvery = 2 * time.Second
)

// Service starts the service.
func (h *Home) Service(settings Settings) *Service {
	s := &Service{home: h, worker: newWorker(h), metrics: newMetrics(), serving: settings.Serving, due: make(chan struct{}, 1)}
	loads := &loader{worker: s.worker, ended: s.wakeSender}
	home := service.Home{
		Loader: loads, Scratch: Scratch(h.Engine), Brief: !settings.Serving && !settings.Loading,
		Engine: h.Engine, Executor: s.worker, Owns: s.worker.owns, Progress: s.worker, Events: s, PoolLimit: poolLimit,
		Sender: func(directory notify.Directory) notify.Sender {
			return post.Sender{SMTP: settings.SMTP, Directory: directory}
		},
		Dir: settings.Dir, Project: settings.Project, Dev: settings.Dev, Address: settings.Address, AdminToken: settings.AdminToken, OIDC: settings.OIDC,
		Assistant: settings.Assistant,
	}
	ticks := timer.New(func(ctx context.Context, name string, at time.Time) error {
		_, err := s.Schedules.Tick(ctx, service.Tick{Schedule: name, Time: at})
		return err
	})
	if s.serving {
		home.Scheduler = ticks
	}
	s.Service = service.New(home)
	s.worker.settle, loads.gate, loads.quality = s.Runner.Settle, &s.Gate, &s.Quality

	var ctx context.Context
	ctx, s.stopLoops = context.WithCancel(context.Background())
	s.loops.Go(func() { s.sweep(ctx) })
	if s.serving {
		s.loops.Go(func() { ticks.Run(ctx) })
		s.loops.Go(func() { s.send(ctx) })
	}
	return s
}

// Apply loads a project's files into the state folder, unless that is another project's.
func (s *Service) Apply(ctx context.Context, p *project.Project) (service.Plan, error) {
	if err := s.home.adopt(p.Path); err != nil {
		return service.Plan{}, err
	}
	return s.Publishing.Apply(ctx, service.Declare(p), nil)
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

// sweep also finds what other processes have done to the state folder: a change of schedules, or a death.
func (s *Service) sweep(ctx context.Context) {
	for ; ctx.Err() == nil; pause(ctx, sweepEvery) {
		// Cut short, a sweep could leave an execution admitted but not launched.
		steady := context.WithoutCancel(ctx)
		if err := errors.Join(s.home.tenancy.rescue(steady, s.home.Engine), s.Sweep(steady)); err != nil {
			slog.Error("the sweep failed", "error", err)
		}
	}
}

func (s *Service) send(ctx context.Context) {
	for ctx.Err() == nil {
		s.deliver(ctx)
		select {
		case <-ctx.Done():
		case <-s.due:
		case <-time.After(sweepEvery):
		}
	}
}

func (s *Service) deliver(ctx context.Context) {
	sent, failed, err := s.Notifier.Deliver(ctx)
	s.metrics.delivered(sent, failed)
	if err != nil && ctx.Err() == nil {
		slog.Warn("messages could not be sent, and will be tried again", "error", err)
	}
}

// Announce implements service.Events.
func (s *Service) Announce(ctx context.Context, runs []run.Run) error {
	for _, r := range runs {
		s.metrics.finished(r)
		service.LogFinished(ctx, r)
	}
	s.wakeSender()
	return nil
}

func (s *Service) wakeSender() {
	select {
	case s.due <- struct{}{}:
	default:
	}
}

// Stop starts no more runs, and waits for the runs and loads under way until the context ends. The rest, and those that were waiting,
// end in ERROR if the service was serving, and are otherwise aborted.
func (s *Service) Stop(ctx context.Context) error {
	const lastWords = 10 * time.Second
	s.worker.paused.Store(true)
	s.stopLoops()
	s.loops.Wait()
	select {
	case <-s.worker.whenIdle():
	case <-ctx.Done():
	}
	if s.serving {
		s.worker.cancel(errStopped)
	}
	s.worker.cancel(nil)
	// Each execution that is launched now ends at once, and lets in the next.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWords)
	defer cancel()
	s.worker.paused.Store(false)
	err := s.Runner.Dispatch(ctx)
	<-s.worker.whenIdle()
	if s.serving {
		s.deliver(ctx)
	}
	return errors.Join(err, s.Close())
}

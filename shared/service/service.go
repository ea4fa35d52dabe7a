// Package service holds the use cases, once for every way in and for both homes.
package service

import (
	"context"
	"errors"
	"net/url"
	"os"
	"sync"
	"sync/atomic"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/assistant"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/notify"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/store"
)

// Home is what a home gives to the service.
type Home struct {
	Engine *engine.Engine
	// Executor must not wait for its jobs. When one has ended, the home calls Runner.Settle.
	Executor Executor
	// Owns, if set, tells the executions that this process may launch from those that another must.
	Owns   func(execution string) bool
	Loader Loader
	// Scratch calls f with a gate whose Launch waits, and which leaves nothing behind.
	Scratch func(ctx context.Context, f func(pipeline.Gate) error) error
	// Brief marks a process that will not stay to see a load through, and so resumes none.
	Brief    bool
	Progress Progress
	Events   Events
	// Scheduler is nil in a process that keeps no schedules. The one that does finds changes by itself.
	Scheduler Scheduler
	// Sender makes the port through which messages leave.
	Sender func(notify.Directory) notify.Sender
	// Subscriptions and Downloads are nil in a home that needs neither.
	Subscriptions Subscriptions
	Downloads     Downloads

	// Dir is the folder to which sources are relative, and Project the project file in it. Both are "" on AWS.
	Dir, Project string
	// Dev lets publishing write the project's files, and lets rules from them be deleted and renamed.
	Dev bool
	// NoSecrets refuses a password or a webhook that is written out, and not as ${NAME}.
	NoSecrets bool
	// PoolLimit is the limit of a pool for which none has been set.
	PoolLimit int
	// Address is where people reach the web app, for the links in messages. It may be "".
	Address string
	// AdminToken, if set, is accepted as an admin's token.
	AdminToken string
	OIDC       OIDC
	Assistant  assistant.Endpoint
}

// Service is the use cases. They are safe for concurrent use, also by many processes on one store.
type Service struct {
	Rules       Rules
	Authoring   Authoring
	Trends      Trends
	Entities    Settings[entity.Entity]
	Runtimes    Settings[rule.Runtime]
	Pools       Settings[rule.Pool]
	Channels    Settings[access.Channel]
	Users       Settings[access.User]
	Groups      Settings[access.Group]
	Pipelines   Settings[load.Pipeline]
	Gate        pipeline.Gate
	Loads       Loads
	Corrections Corrections
	Quality     Quality
	Publishing  Publishing
	Runner      *Runner
	Outside     Outside
	History     History
	Schedules   Schedules
	Notifier    notify.Notifier
	Directory   Directory
	Auth        *Auth
	Changes     store.Changes

	*base
}

// base is what the use cases share.
type base struct {
	Home
	records store.Records
	runs    store.Runs
	catalog *store.Catalog
	library *pipeline.Library

	// These keep a process's own edits from spending their retries on each other.
	editing, correcting sync.Mutex
	wanted              atomic.Pointer[wantedSchedules]

	mu     sync.Mutex
	reader *details.Reader
	parser *duck.DB
}

// New returns the service of a home. It makes no request, and must be closed.
func New(home Home) *Service {
	records := home.Engine.Runs.Records
	b := &base{Home: home, records: records, runs: home.Engine.Runs, catalog: &store.Catalog{Records: records}, library: &pipeline.Library{Records: records}}
	s := &Service{
		base: b, Rules: Rules{b}, Publishing: Publishing{b}, Directory: Directory{b}, Auth: &Auth{base: b}, Changes: store.Changes{Records: records},
		Entities: Settings[entity.Entity]{b, entities}, Runtimes: Settings[rule.Runtime]{b, runtimes}, Pools: Settings[rule.Pool]{b, pools},
		Channels: Settings[access.Channel]{b, channels}, Users: Settings[access.User]{b, users}, Groups: Settings[access.Group]{b, groups},
		Pipelines: Settings[load.Pipeline]{b, pipelines}, Quality: Quality{b},
	}
	s.Notifier = notify.Notifier{Records: records, Directory: s.Directory, Sender: home.Sender(s.Directory), Clock: home.Engine.Clock, Link: b.link}
	s.Runner = &Runner{base: b, notifier: s.Notifier}
	s.Gate = pipeline.Gate{
		Engine: home.Engine, Notifier: s.Notifier, Name: func(runID string) string { return b.Executor.Name(runID) },
		Launch: func(ctx context.Context, job engine.Job) error { return b.Loader.Launch(ctx, job) },
		Alive:  func(ctx context.Context, owner string) (bool, error) { return b.Loader.Alive(ctx, owner) },
	}
	s.Authoring, s.Trends = Authoring{s.Rules, s.Runner}, Trends{s.Rules}
	s.Loads = Loads{b, s.Gate}
	s.Corrections = Corrections{s.Loads}
	s.Outside, s.History, s.Schedules = Outside{s.Runner}, History{s.Runner}, Schedules{s.Runner, s.Loads}
	return s
}

func (b *base) link(id string) string {
	if b.Address == "" {
		return ""
	} else if load.IsID(id) {
		return b.Address + "/loads/" + url.PathEscape(id)
	}
	return b.Address + "/runs/" + url.PathEscape(id)
}

// details returns the reader of details, which is opened when it is first needed.
func (b *base) details(ctx context.Context) (_ *details.Reader, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.reader == nil {
		b.reader, err = details.Open(ctx, b.Engine.Details, b.Engine.Temp)
	}
	return b.reader, err
}

// sqlParser returns an instance that only parses, and so needs to reach nothing.
func (b *base) sqlParser(ctx context.Context) (*duck.DB, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.parser != nil {
		return b.parser, nil
	}
	temp, err := os.MkdirTemp(b.Engine.Temp, "parser-")
	if err != nil {
		return nil, err
	}
	db, err := duck.Open(ctx, duck.Options{Temp: temp})
	if err != nil {
		return nil, err
	} else if err := db.Confine(ctx, nil, nil); err != nil {
		db.Close()
		return nil, err
	}
	b.parser = db
	return db, nil
}

// Ping reports whether the store can be read.
func (s *Service) Ping(ctx context.Context) error {
	_, err := s.catalog.Read(ctx)
	return err
}

// Sweep makes good whatever a crash or an outage has left undone, except for sending messages. A home calls it every so often.
func (s *Service) Sweep(ctx context.Context) error {
	return errors.Join(s.Runner.sweep(ctx), s.Loads.sweep(ctx), s.Quality.sweep(ctx), s.align(ctx))
}

// Close frees the files and memory that the service has taken. It can still be used afterwards.
func (s *Service) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reader != nil {
		err = s.reader.Close()
	}
	if s.parser != nil {
		s.parser.Close()
	}
	s.reader, s.parser = nil, nil
	return err
}

type principalKey struct{}

// As returns a context in which changes and runs are recorded as someone's.
func As(ctx context.Context, who access.Principal) context.Context {
	return context.WithValue(ctx, principalKey{}, who)
}

// Who returns the principal that As has put in a context, or else one without a name or a role.
func Who(ctx context.Context) access.Principal {
	who, _ := ctx.Value(principalKey{}).(access.Principal)
	return who
}

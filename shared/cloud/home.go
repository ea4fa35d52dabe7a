// Package cloud is Assay's home on AWS: DynamoDB for records, S3 for blobs, and Step Functions calling Lambda for steps.
package cloud

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/assaydata/assay/shared/assistant"
	"github.com/assaydata/assay/shared/cloud/bucket"
	"github.com/assaydata/assay/shared/cloud/dynamo"
	"github.com/assaydata/assay/shared/engine"
	"github.com/assaydata/assay/shared/service"
	"github.com/assaydata/assay/shared/source/postgres"
	"github.com/assaydata/assay/shared/store"
)

// Limits is how work is divided among functions. docs/aws.md gives the reasons.
var Limits = engine.Limits{
	Workers: 1, Threads: 2, BatchBytes: 128 << 20, BatchRows: 2_000_000, PartitionRows: 1_000_000, ShareRows: 50_000_000,
	MemoryMiB: 1024, ShareMiB: 256, Fetches: 24, StepBytes: 4 << 30, StepRows: 100_000_000,
}

// workPrefix starts the keys of what steps pass to each other. The bucket expires what is left there.
const workPrefix = "work/"

// Home is one stack, as one of its functions or a user's command sees it.
type Home struct {
	Engine *engine.Engine

	config             aws.Config
	setting            func(name string) string
	runs, loads        machine
	bus, secretsPrefix string
	concurrency        int
	oidc               service.OIDC
	assistant          assistant.Endpoint
	work, details      *bucket.Blobs
	// function says that this process is one of the stack's functions, and not a user's command.
	function bool

	wiring  sync.Once
	service *service.Service
}

// Connect returns the home that a function's environment describes. It makes no request, and works in the folder temp.
func Connect(cfg aws.Config, setting func(name string) string, temp string) (*Home, error) {
	table, name := setting("ASSAY_TABLE"), setting("ASSAY_BUCKET")
	if table == "" || name == "" {
		return nil, errors.New("ASSAY_TABLE and ASSAY_BUCKET must be set")
	}
	model, err := assistant.ReadEndpoint(setting)
	if err != nil {
		return nil, err
	}
	oidc, err := service.ReadOIDC(setting)
	if err != nil {
		return nil, err
	}
	h := &Home{
		config: cfg, setting: setting, oidc: oidc, assistant: model,
		runs: machine{cfg, setting("ASSAY_STATE_MACHINE")}, loads: machine{cfg, setting("ASSAY_LOAD_MACHINE")},
		bus: setting("ASSAY_EVENT_BUS"), secretsPrefix: setting("ASSAY_SECRET_PREFIX"),
	}
	h.concurrency, _ = strconv.Atoi(setting("ASSAY_CONCURRENCY"))
	files := s3.NewFromConfig(cfg)
	h.work = &bucket.Blobs{Client: s3.NewFromConfig(cfg, patient), Bucket: name, Prefix: workPrefix}
	h.details = &bucket.Blobs{Client: files, Bucket: name, Prefix: "details/"}
	h.Engine = &engine.Engine{
		Runs:    store.Runs{Records: &dynamo.Records{Client: dynamodb.NewFromConfig(cfg), Table: table}},
		Work:    h.work,
		Details: h.details,
		Objects: &bucket.Objects{Client: files},
		Scripts: newScripts(cfg, name, setting("ASSAY_PYTHON_FUNCTION")),
		Temp:    temp, Secret: h.secret, Postgres: &postgres.Sessions{}, Clock: time.Now, Limits: Limits,
	}
	if overrides := setting("ASSAY_LIMITS"); overrides != "" {
		decoder := json.NewDecoder(strings.NewReader(overrides))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&h.Engine.Limits); err != nil {
			return nil, fmt.Errorf("ASSAY_LIMITS: %w", err)
		}
	}
	return h, nil
}

// patient rides out S3's requests to slow down, since one failure among thousands of reads would cost a whole step.
func patient(options *s3.Options) {
	options.Retryer = retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts, o.RateLimiter = 10, ratelimit.None })
}

// Function returns the home of the Lambda function that this process is, and ends the process if it has none.
func Function() *Home {
	// The heap is mostly large buffers with no pointers, so collecting often costs little and keeps the peak near what is in use.
	debug.SetGCPercent(25)
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1) // See local.cores.
	slog.SetDefault(slog.New(invocationLog{slog.NewJSONHandler(os.Stderr, nil)}))
	cfg, err := config.LoadDefaultConfig(context.Background())
	var h *Home
	if err == nil {
		h, err = Connect(cfg, os.Getenv, filepath.Join(os.TempDir(), "assay"))
	}
	if err != nil {
		slog.Error("the function cannot start", "error", err)
		os.Exit(1)
	}
	h.function = true
	return h
}

// OpenStack returns the home of a deployed stack, with the user's own credentials. It must be closed.
func OpenStack(ctx context.Context, name string) (*Home, error) {
	cfg, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return nil, err
	}
	start, err := lambda.NewFromConfig(cfg).GetFunction(ctx, &lambda.GetFunctionInput{FunctionName: aws.String(name + "-start")})
	if err != nil || start.Configuration.Environment == nil {
		return nil, fmt.Errorf("cannot find the stack %s in the region %q: %w", name, cfg.Region, err)
	}
	temp, err := os.MkdirTemp("", "assay-")
	if err != nil {
		return nil, err
	}
	return Connect(cfg, func(name string) string { return start.Configuration.Environment.Variables[name] }, temp)
}

// Close removes the home's local files. No other call may be under way.
func (h *Home) Close() (err error) {
	if h.service != nil {
		err = h.service.Close()
	}
	return errors.Join(err, os.RemoveAll(h.Engine.Temp))
}

func (h *Home) emptyFolder() error { return errors.Join(h.Close(), os.MkdirAll(h.Engine.Temp, 0o700)) }

// invoke runs one invocation of a function in an empty folder, and leaves none of its files or connections to the next.
func invoke[T any](ctx context.Context, h *Home, f func(context.Context) (T, error)) (result T, err error) {
	if err := h.emptyFolder(); err != nil {
		return result, err
	}
	defer h.Close()
	defer h.Engine.Postgres.Close()
	ctx, cancel := endEarly(ctx, 5*time.Second)
	defer cancel()
	return f(ctx)
}

// endEarly leaves an invocation the time to say what happened, before Lambda ends the process.
func endEarly(ctx context.Context, margin time.Duration) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, deadline.Add(-margin), errors.New("it took longer than a function may run"))
}

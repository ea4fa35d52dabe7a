// Package api is the HTTP API, which both homes serve.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/service"
)

// The most bytes in a request's body. Lambda takes 6 MB, so MaxLargeBody is the same in both homes.
const (
	MaxBody      = 2 << 20
	MaxLargeBody = 4 << 20
)

// Options is what a home adds to the service.
type Options struct {
	Version string
	// DecodedPaths says that a gateway has undone the escapes in each path.
	DecodedPaths bool
	// Observe, if set, is told of each answer.
	Observe func(operation string, status int, took time.Duration)
}

// server holds the operations.
type server struct {
	*service.Service
	Options
	api huma.API
	mux *http.ServeMux
}

// New returns the handler of everything under /api. A request whose context has a principal, from service.As, needs no token:
// only a caller in the same process can make one.
func New(s *service.Service, options Options) http.Handler {
	srv := &server{Service: s, Options: options, mux: http.NewServeMux()}
	srv.api = humago.New(srv.mux, config(options.Version))
	srv.api.UseMiddleware(srv.observe, srv.guard)
	for _, register := range []func(){
		srv.system, srv.rules, srv.publishing, srv.runs, srv.details, srv.loads, srv.corrections, srv.quality, srv.settings, srv.tokens, srv.notifications,
		srv.authoring, srv.trends, srv.browser,
	} {
		register()
	}
	return srv
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	if s.DecodedPaths {
		s.rejoin(r)
	}
	if _, pattern := s.mux.Handler(r); pattern != "" {
		s.mux.ServeHTTP(w, r)
		return
	}
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if _, pattern := s.mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "" {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		newProblem(http.StatusNotFound, "there is no such route: /api/openapi.json lists them").write(w)
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	newProblem(http.StatusMethodNotAllowed, "this route takes "+strings.Join(allowed, " or ")).write(w)
}

// anyone is the role of the operations that need no token.
const anyone access.Role = "anyone"

// roleExtension is the key under which the OpenAPI document gives an operation's least role. The guard reads it there too.
const roleExtension = "x-role"

// route describes an operation.
type route struct {
	// pattern is the method and the path under /api.
	pattern, id string
	role        access.Role
	summary     string
	// status is 200 if it is 0, or 204 without a body. limit is MaxBody if it is 0.
	status int
	limit  int64
	// media lists the types of an answer that is not JSON.
	media []string
}

func handle[In, Out any](s *server, tag string, r route, handler func(context.Context, *In) (*Out, error)) {
	method, path, _ := strings.Cut(r.pattern, " ")
	op := huma.Operation{
		Method: method, Path: "/api" + path, OperationID: r.id, Summary: r.summary, Tags: []string{tag}, DefaultStatus: r.status,
		MaxBodyBytes: max(r.limit, MaxBody), BodyReadTimeout: time.Minute, Extensions: map[string]any{roleExtension: r.role},
	}
	if r.role != anyone {
		op.Security, op.Description = []map[string][]string{{"bearer": {}}}, "Needs the role "+string(r.role)+"."
	}
	if r.media != nil {
		op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{}}}
		for _, media := range r.media {
			op.Responses["200"].Content[media] = &huma.MediaType{}
		}
	}
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handler(ctx, in)
		if err != nil {
			return nil, problemOf(ctx, err)
		}
		return out, nil
	})
}

// guard refuses a request for its token, its role or its size, before any of its body is read.
func (s *server) guard(ctx huma.Context, next func(huma.Context)) {
	r, _ := humago.Unwrap(ctx)
	if needed := ctx.Operation().Extensions[roleExtension].(access.Role); needed != anyone {
		who, err := s.principal(r)
		if err != nil {
			ctx.SetHeader("WWW-Authenticate", "Bearer")
			problemOf(r.Context(), err).answer(ctx)
			return
		} else if !who.Role.Covers(needed) {
			newProblem(http.StatusForbidden, "this needs the role "+string(needed)+", and yours is "+string(who.Role)).answer(ctx)
			return
		}
		ctx = huma.WithContext(ctx, service.As(r.Context(), who))
	}
	if limit := ctx.Operation().MaxBodyBytes; r.ContentLength > limit {
		tooLarge(limit).answer(ctx)
		return
	}
	next(ctx)
}

func (s *server) principal(r *http.Request) (access.Principal, error) {
	if who := service.Who(r.Context()); who.Role != "" {
		return who, nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	return s.Auth.Authenticate(r.Context(), strings.TrimSpace(token))
}

// observe logs each request without its query, which can hold a sign-in code or a record's value.
func (s *server) observe(ctx huma.Context, next func(huma.Context)) {
	started := time.Now()
	r, w := humago.Unwrap(ctx)
	defer func() {
		status, cause := ctx.Status(), recover()
		if cause == http.ErrAbortHandler { //nolint:errorlint // It is a value given to panic.
			panic(cause)
		} else if cause != nil {
			slog.ErrorContext(r.Context(), "panic", "cause", cause, "stack", string(debug.Stack()))
			status = http.StatusInternalServerError
			newProblem(status, internalError).write(w)
		}
		took, level := time.Since(started), slog.LevelInfo
		if r.Method == http.MethodGet && status < http.StatusBadRequest {
			level = slog.LevelDebug
		}
		slog.Log(r.Context(), level, "request", "method", r.Method, "path", r.URL.Path, "status", status, "ms", took.Milliseconds())
		if s.Observe != nil {
			s.Observe(ctx.Operation().OperationID, status, took)
		}
	}()
	next(ctx)
}

// body is an answer in JSON.
type body[T any] struct{ Body T }

func answer[T any](value T, err error) (*body[T], error) { return &body[T]{value}, err }

// none is a request without input, or an answer without a body.
type none = struct{}

package local

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/site"
	"github.com/assaydata/assay/web"
)

// Handler returns the web app, the API, and the metrics at /metrics.
func (s *Service) Handler(version string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", site.New(web.Files(), api.New(s.Service, api.Options{Version: version, Observe: s.metrics.answered})))
	mux.Handle("GET /metrics", s.metrics.handler(s.Service))
	return mux
}

// Serve answers requests until the context ends. Then it gives requests and runs a grace in which to end, and stops the service.
func (s *Service) Serve(ctx context.Context, listener net.Listener, version string, grace time.Duration) error {
	server := &http.Server{
		Handler: s.Handler(version), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
		slog.Info("stopping", "grace", grace.String())
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close() // What is left is downloads that would not end.
	}
	return errors.Join(err, s.Stop(ctx))
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/assistant"
	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/local"
	"github.com/assaydata/assay/shared/local/post"
	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/service"
)

type serveFlags struct {
	addr, url, logFormat, logLevel string
	dev                            bool
	grace                          time.Duration
}

func (a *app) serveCommand() *cobra.Command {
	flags := serveFlags{logLevel: "info"}
	cmd := &cobra.Command{
		Use:   "serve [PATH]",
		Short: "Run the rules on their schedules, notify, and serve the web app and the HTTP API",
		Long: `Run the project's rules on their schedules, notify, and serve the web app and the HTTP API.

Settings from the environment:
  ASSAY_TOKEN           an admin's token, with which to make others
  ASSAY_SMTP_URL        the mail server, such as smtp://user:password@host:587
  ASSAY_OIDC_ISSUER     an OIDC provider whose tokens are accepted,
  ASSAY_OIDC_CLIENT_ID  and the client for which they must be issued
  ASSAY_ASSISTANT_URL   an OpenAI-compatible endpoint for the rule builder's assistant,
  ASSAY_ASSISTANT_MODEL the model to ask for,
  ASSAY_ASSISTANT_KEY   and its key, if it wants one`,
		Example: `  assay serve --dev
  assay serve /srv/shop --addr :8080 --url https://assay.example.com`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.stack != "" || cmd.Flags().Changed("server") {
				return errors.New("`assay serve` is a server of its own: leave out --stack and --server")
			}
			p, err := a.load(args)
			if err != nil {
				return err
			}
			return a.serve(cmd.Context(), p, flags)
		},
	}
	cmd.Flags().StringVar(&flags.addr, "addr", "127.0.0.1:8080", "the `host:port` to listen on; port 0 takes a free one")
	cmd.Flags().StringVar(&flags.url, "url", "", "the `URL` at which people reach the server, for links (default: from --addr)")
	cmd.Flags().BoolVar(&flags.dev, "dev", false, "apply the project's files whenever they change, and let publishing write them")
	cmd.Flags().DurationVar(&flags.grace, "grace", 30*time.Second, "how `long` runs may take to end when the server is stopped")
	addOneOf(cmd, "log-format", "the log's `form`: text or json (default: text on a terminal, otherwise json)", []string{"text", "json"}, &flags.logFormat)
	addOneOf(cmd, "log-level", "the least `level` to log: debug, info, warn or error (default info)", []string{"debug", "info", "warn", "error"}, &flags.logLevel)
	return cmd
}

func (f serveFlags) logger() *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(f.logLevel)) // The flag takes only levels.
	options := &slog.HandlerOptions{Level: level}
	if f.logFormat == "json" || f.logFormat == "" && !isTerminal(os.Stderr) {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

func (a *app) serve(ctx context.Context, p *project.Project, flags serveFlags) error {
	// The port comes first, so that a second server on it changes nothing under the first.
	listener, err := net.Listen("tcp", flags.addr)
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%s is taken: stop what listens there, or choose another port with --addr", flags.addr)
	} else if err != nil {
		return fmt.Errorf("cannot listen on %s: %w: --addr takes HOST:PORT, such as 127.0.0.1:8080", flags.addr, errors.Unwrap(err))
	}
	defer listener.Close()
	bound := listener.Addr().(*net.TCPAddr)
	settings, err := flags.settings(p, bound)
	if err != nil {
		return err
	}
	slog.SetDefault(flags.logger())
	return withFolder(ctx, a.stateDir(), func(h home) error {
		s := h.folder.Service(settings)
		files := &servedFiles{service: s, path: p.Path, hasMail: settings.SMTP != ""}
		err := files.apply(ctx, p)
		if err == nil {
			err = greet(ctx, s.Service, bound)
		}
		if err != nil {
			return errors.Join(err, s.Stop(ctx))
		}
		ctx, cancel := context.WithCancel(ctx)
		var watching sync.WaitGroup
		defer watching.Wait()
		defer cancel()
		if flags.dev {
			watching.Go(func() { files.watch(ctx) })
		}
		return s.Serve(ctx, listener, a.version, flags.grace)
	})
}

func (f serveFlags) settings(p *project.Project, bound *net.TCPAddr) (_ local.Settings, err error) {
	const shortestToken = 16
	s := local.Settings{
		Dir: p.Dir, Project: p.Path, Serving: true, Dev: f.dev,
		SMTP: os.Getenv("ASSAY_SMTP_URL"), AdminToken: strings.TrimSpace(os.Getenv("ASSAY_TOKEN")),
	}
	if s.AdminToken != "" && len(s.AdminToken) < shortestToken && !bound.IP.IsLoopback() {
		return s, fmt.Errorf("others can reach %s, so ASSAY_TOKEN needs at least %d characters: make one with `openssl rand -hex 16`", f.addr, shortestToken)
	}
	if s.SMTP != "" {
		if err := post.Validate(s.SMTP); err != nil {
			return s, err
		}
	}
	if f.url != "" {
		if s.Address, err = client.ParseAddress(f.url); err != nil {
			return s, fmt.Errorf("--url: %w", err)
		}
	} else if !bound.IP.IsUnspecified() { // No link can lead to all addresses at once.
		s.Address = "http://" + bound.String()
	}
	if s.Assistant, err = assistant.ReadEndpoint(os.Getenv); err != nil {
		return s, err
	}
	s.OIDC, err = service.ReadOIDC(os.Getenv)
	return s, err
}

// greet prints to standard output, and not to the log, which is often kept where others can read it.
func greet(ctx context.Context, s *service.Service, bound *net.TCPAddr) error {
	code, err := s.Auth.NewCode(ctx)
	if err != nil {
		return err
	}
	here := "http://" + bound.String()
	if bound.IP.IsUnspecified() {
		here = fmt.Sprint("http://127.0.0.1:", bound.Port)
	}
	public := cmp.Or(s.Address, here)
	slog.Info("serving", "addr", bound.String(), "project", s.Project, "dev", s.Dev)
	say("Assay is listening on %s", here)
	say("Sign in: %s%s?code=%s", public, api.SignInPath, code)
	say("The link signs in an admin, once, within %.0f minutes. Ctrl+C stops the server.", service.CodeLife.Minutes())
	return nil
}

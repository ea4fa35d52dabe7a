package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/local"
	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/service"
)

// need is what a command needs when it works locally. Each includes those before it.
type need int

const (
	needNothing need = iota
	// needState is a state folder.
	needState
	// needHistory is the names of the project's rules if they can be had: a mistake in its files must not lock away the history.
	needHistory
	// needProject is the project's files, applied to the state folder.
	needProject
	// needDev is leave to write those files.
	needDev
)

// action is the work of a command that speaks to the API.
type action func(ctx context.Context, c *client.Client, args []string) error

// calling makes an action the work of a command.
func (a *app) calling(cmd *cobra.Command, n need, do action) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if strings.HasSuffix(cmd.Use, " [PATH]") {
			if err := a.takePath(args); err != nil {
				return err
			}
		}
		return a.withClient(cmd.Context(), n, func(c *client.Client) error { return do(cmd.Context(), c, args) })
	}
	return cmd
}

// takePath takes a command's optional PATH for the project, unless it would be ignored.
func (a *app) takePath(args []string) error {
	if len(args) > 0 && a.remote() != "" {
		return fmt.Errorf("%s has its own rules and history, so leave out %q; to work locally, add --server ''", a.remote(), args[0])
	} else if len(args) > 0 {
		a.project = args[0]
	}
	return nil
}

// remote returns the server to speak to, or "". A flag that names another place outranks ASSAY_SERVER.
func (a *app) remote() string {
	if a.stack != "" || a.state != "" {
		return ""
	}
	return a.server
}

func (a *app) isLocal() bool { return a.remote() == "" && a.stack == "" }

// operator is whoever has a home's files or its AWS credentials, and so could do anything to it anyway.
func operator() access.Principal {
	if u, err := user.Current(); err == nil && u.Username != "" {
		return access.Principal{Name: u.Username, Role: access.Admin}
	}
	return access.Principal{Name: fmt.Sprint("user ", os.Getuid()), Role: access.Admin}
}

func (a *app) withClient(ctx context.Context, n need, f func(*client.Client) error) error {
	if a.remote() != "" {
		c, err := client.Dial(ctx, a.remote(), os.Getenv("ASSAY_TOKEN"))
		if err != nil {
			return err
		}
		return f(c)
	}
	var p *project.Project
	use := func(h home) error {
		return a.withService(ctx, h, p, n, func(s *service.Service) error {
			return f(a.inProcess(s))
		})
	}
	if a.stack != "" {
		return a.withHome(ctx, use)
	} else if n == needNothing {
		return withScratch(ctx, use)
	}
	p, err := a.load(nil)
	if err != nil && n >= needProject {
		return err
	} else if _, missing := os.Stat(a.stateDir()); missing != nil && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no history in %s: run this beside the project file, or give --project, --state or --server", a.stateDir())
	}
	return a.withHome(ctx, use)
}

func (a *app) inProcess(s *service.Service) *client.Client {
	return client.InProcess(api.New(s, api.Options{Version: a.version}), operator())
}

// withService calls f with a home's service. A state folder is first given the project, which may be nil.
func (a *app) withService(ctx context.Context, h home, p *project.Project, n need, f func(*service.Service) error) (err error) {
	defer func() {
		if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Status >= http.StatusInternalServerError {
			err = fmt.Errorf("%w\n%s", err, a.unsaid.String())
		}
	}()
	if h.stack != nil {
		return f(h.stack.Service())
	}
	settings := local.Settings{SMTP: os.Getenv("ASSAY_SMTP_URL"), Dev: n == needDev, Loading: a.loading}
	if p != nil {
		settings.Dir, settings.Project = p.Dir, p.Path
	}
	s := h.folder.Service(settings)
	if p != nil && n >= needHistory {
		if a.applied, err = applyFiles(ctx, s, p); n == needHistory {
			err = nil
		}
	}
	if err == nil {
		// A dead load or recalculation must not be shown as running. The service's own sweep tells of any trouble with that.
		_, _ = s.Gate.Sweep(ctx)
		_ = s.Quality.Meter().Sweep(ctx)
		err = f(s.Service)
	}
	// Only once the service has stopped is it sure to have decided who is told of the runs that ended here.
	if err = errors.Join(err, s.Stop(ctx)); a.ranRules {
		deliver(ctx, s.Service)
	}
	return err
}

func applyFiles(ctx context.Context, s *local.Service, p *project.Project) (service.Plan, error) {
	plan, err := s.Apply(service.As(ctx, operator()), p)
	if err != nil {
		err = fmt.Errorf("%s cannot be applied to the state folder: %w", p.Path, err)
	}
	return plan, err
}

// deliver sends the messages that are due. The verdicts stand whether or not anyone hears of them, so a failure is only told of.
func deliver(ctx context.Context, s *service.Service) {
	sent, failed, err := s.Notifier.Deliver(ctx)
	if sent > 0 {
		remark("Sent %s.", plural(sent, "notification"))
	}
	if failed > 0 {
		complain(os.Stderr, fmt.Errorf("%s could not be sent, and will be tried again: see `assay notify status`\n%w", plural(failed, "notification"), err))
	} else if err != nil && ctx.Err() == nil {
		complain(os.Stderr, fmt.Errorf("cannot send notifications: %w", err))
	}
}

// line returns a command that works on the same place as this one, from where this one was run.
func (a *app) line(words ...string) string {
	switch {
	case a.stack != "":
		words = append(words, "--stack", a.stack)
	case a.state != "":
		words = append(words, "--state", a.state)
	case a.server != os.Getenv("ASSAY_SERVER"):
		words = append(words, "--server", a.server)
	}
	// A run's details and a load's rows need the project only to find its state folder.
	needsProject := words[0] == "apply" || a.isLocal() && (a.state == "" || words[0] != "details" && words[0] != "loads")
	if needsProject && a.projectDir() != "." {
		words = append(words, "-p", a.project)
	}
	line := "assay"
	for _, word := range words {
		line += " " + shellWord(word)
	}
	return line
}

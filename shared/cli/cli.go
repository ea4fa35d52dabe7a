// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/report"
	"github.com/assaydata/assay/shared/service"
)

// The exit statuses.
const (
	exitPassed = 0
	exitFailed = 1
	exitError  = 2
)

// app is what all commands share.
type app struct {
	version string
	// project, state, stack and server are the flags of those names.
	project, state, stack, server string
	status                        int
	// applied is what giving the project to the state folder has changed.
	applied service.Plan
	// ranRules says that runs have ended in this process, which then sends their notifications as a server would.
	ranRules bool
	// loading says that this process stays to see loads through, those that an earlier one left unfinished too.
	loading bool
	// unsaid is the log, which is shown only if it has the cause of a failure.
	unsaid strings.Builder
}

// Main runs the command that the process was started with, and returns its exit status.
func Main(version string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl+C does not wait.
	a := &app{version: version}
	slog.SetDefault(slog.New(slog.NewTextHandler(&a.unsaid, &slog.HandlerOptions{Level: slog.LevelWarn})))
	if err := a.root().ExecuteContext(ctx); err != nil {
		complain(os.Stderr, err)
		return exitError
	}
	return a.status
}

func complain(to io.Writer, err error) {
	prefix := "assay: "
	if _, placed := errors.AsType[project.Mistakes](err); placed {
		prefix = "" // Editors follow a line that starts with a file and a position.
	}
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		fmt.Fprintln(to, prefix+report.Clean(strings.ReplaceAll(line, "\t", "  ")))
		prefix = ""
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "assay",
		Short: "Find every row that breaks a rule",
		Long: `Assay checks tables against rules, keeps every row that fails, and keeps the history.

To start:
  assay init *.csv    write assay.yaml, with rules that fit the files
  assay check         run the rules
  assay serve         run them on their schedules, with a web app and an HTTP API`,
		Version:       a.version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("assay {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see `%s --help`", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVarP(&a.project, "project", "p", "", "the project `file`, or its folder (default: the current folder)")
	root.PersistentFlags().StringVar(&a.state, "state", "", "the `folder` for history and details (default: .assay beside the project file)")
	root.PersistentFlags().StringVar(&a.stack, "stack", "", "work on AWS, in the deployed stack with this `name`")
	root.PersistentFlags().StringVar(&a.server, "server", "", "work on the server at this `URL`, with the token in ASSAY_TOKEN (default: ASSAY_SERVER)")
	a.server = os.Getenv("ASSAY_SERVER")
	_ = root.MarkPersistentFlagDirname("state")
	root.PersistentPreRunE = a.checkPlace
	cobra.EnableCommandSorting = false
	addGroup(root, "Check data:", a.initCommand(), a.checkCommand(), a.detailsCommand())
	addGroup(root, "Load data that passes:", a.loadCommand(), a.loadsCommand(), a.pipelinesCommand(), a.correctionsCommand())
	addGroup(root, "Measure stored data:", a.qualityCommand())
	addGroup(root, "Rules and their runs:", a.rulesCommand(), a.healthCommand(), a.runsCommand(), a.logsCommand(), a.abortCommand())
	addGroup(root, "Run as a service:", a.serveCommand(), a.applyCommand(), a.scheduleCommand(), a.notifyCommand())
	addGroup(root, "Administer a service:", append(each(settings, a.settingCommand), a.tokensCommand(), a.whoamiCommand(), a.changesCommand())...)
	root.AddCommand(a.schemaCommand(), a.versionCommand())
	return root
}

// checkPlace refuses flags that name two places to work on.
func (a *app) checkPlace(cmd *cobra.Command, _ []string) error {
	server := cmd.Flags().Changed("server") && a.server != ""
	if server && a.stack+a.state != "" || a.stack != "" && a.state != "" {
		return errors.New("--server, --stack and a --state folder each name a place to work on: give one")
	}
	return nil
}

func addGroup(parent *cobra.Command, title string, commands ...*cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		parent.AddCommand(cmd)
	}
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { fmt.Println("assay", a.version) },
	}
}

func (a *app) schemaCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "schema", Short: "Print the JSON Schema of the project file, for editors", Args: cobra.NoArgs}
	openAPI := cmd.Flags().Bool("openapi", false, "print the OpenAPI document of the HTTP API in its place")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *openAPI {
			return a.withClient(cmd.Context(), needNothing, func(c *client.Client) error { return copyTo(os.Stdout)(c.OpenAPI(cmd.Context())) })
		}
		_, err := os.Stdout.Write(project.Schema())
		return err
	}
	return cmd
}

// load reads the project that a command's optional PATH names, or else the flag.
func (a *app) load(args []string) (*project.Project, error) {
	if len(args) > 0 {
		a.project = args[0]
	}
	return project.Load(filepath.Clean(a.project))
}

package cli

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/report"
)

func (a *app) tokensCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "tokens", Short: "List, make and revoke API tokens", Args: cobra.NoArgs}
	format := addFormat(cmd)
	cmd.AddCommand(a.tokensNewCommand(), a.tokensRevokeCommand())
	return a.calling(cmd, needState, func(ctx context.Context, c *client.Client, _ []string) error {
		tokens, err := c.Tokens(ctx)
		if err != nil {
			return err
		}
		list := report.List{Titles: []string{"id", "name", "role", "made by", "expires"}, Empty: "No tokens found. Make one with `assay tokens new NAME`."}
		for _, token := range tokens {
			list.Add(token.ID, token.Name, string(token.Role), token.CreatedBy, describeExpiry(token))
		}
		return format.print(map[string]any{"tokens": tokens}, list.Write)
	})
}

func describeExpiry(token access.Token) string {
	switch {
	case token.Expires.IsZero():
		return "never"
	case token.Expired(time.Now()):
		return "expired"
	}
	return report.Moment(token.Expires)
}

func (a *app) tokensNewCommand() *cobra.Command {
	request := api.TokenRequest{Role: access.Viewer}
	cmd := &cobra.Command{
		Use: "new NAME", Short: "Make a token, and print its secret for the only time",
		Example: `  export ASSAY_TOKEN=$(assay tokens new ci --role analyst --expires 90d)`,
		Args:    takes("a name, under which the token's changes and runs are recorded"), ValidArgsFunction: cobra.NoFileCompletions,
	}
	addOneOf(cmd, "role", "the `role`: viewer, analyst or admin (default viewer)", access.Roles, &request.Role)
	addMoment(cmd, "expires", "the `time` at which it stops working, or a duration such as 90d (default: never)", 1, &request.Expires)
	return a.calling(cmd, needState, func(ctx context.Context, c *client.Client, args []string) error {
		request.Name = args[0]
		token, err := c.NewToken(ctx, request)
		if err == nil {
			remark("Made the %s token %s for %s (expires: %s). Keep its secret now: it is never shown again.", token.Role, token.ID, token.Name, describeExpiry(token.Token))
			say("%s", token.Secret)
		}
		return err
	})
}

func (a *app) tokensRevokeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "revoke ID", Short: "Stop a token from working, at once", Args: takes("one token's id, as `assay tokens` lists it"),
		ValidArgsFunction: first(a.completeFromService(func(ctx context.Context, c *client.Client) ([]cobra.Completion, error) {
			tokens, err := c.Tokens(ctx)
			return each(tokens, func(t access.Token) string { return described(t.ID, t.Name) }), err
		})),
	}
	return a.calling(cmd, needState, func(ctx context.Context, c *client.Client, args []string) error {
		err := c.Revoke(ctx, args[0])
		if err == nil {
			say("Revoked the token %s", args[0])
		}
		return err
	})
}

func (a *app) whoamiCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "whoami", Short: "Show the name and the role under which commands act", Args: cobra.NoArgs}
	format := addFormat(cmd)
	return a.calling(cmd, needNothing, func(ctx context.Context, c *client.Client, _ []string) error {
		who, err := c.Me(ctx)
		if err != nil {
			return err
		}
		return format.print(who, func(io.Writer, report.Format, report.Style) error {
			say("%s (%s)", who.Name, who.Role)
			return nil
		})
	})
}

func (a *app) changesCommand() *cobra.Command {
	kind, key, limit := "", "", 50
	cmd := &cobra.Command{Use: "changes", Short: "List who changed what, the newest first", Args: cobra.NoArgs}
	format := addFormat(cmd)
	addOneOf(cmd, "kind", "with --key, list only the changes to one thing of this `kind`, such as rule",
		[]string{"rule", "draft", "pipeline", "correction", "entity", "runtime", "pool", "channel", "user", "group", "token"}, &kind)
	cmd.Flags().StringVar(&key, "key", "", "that thing's `id`, or else its name")
	cmd.MarkFlagsRequiredTogether("kind", "key")
	addLimit(cmd, "list at most this `many`", &limit)
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, _ []string) error {
		changes, err := c.Changes(ctx, kind, key, limit)
		if err != nil {
			return err
		}
		list := report.List{Titles: []string{"when", "who", "did", "to", "note"}, Empty: "No changes found."}
		for _, change := range changes {
			list.Add(report.Moment(change.At), change.By, change.Action, change.Kind+" "+change.Key, describeChange(change.Fields, change.Note))
		}
		return format.print(map[string]any{"changes": changes}, list.Write)
	})
}

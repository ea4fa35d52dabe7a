package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/project"
	"github.com/assaydata/assay/shared/report"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/schedule"
	"github.com/assaydata/assay/shared/service"
)

func (a *app) rulesCommand() *cobra.Command {
	var count bool
	cmd := &cobra.Command{
		Use: "rules [PATH]", Short: "List the rules with their latest status, and write, deploy or publish them", Args: pathOrCommand,
		Example: `  assay rules --status FAILED_CRITICAL,ERROR
  assay rules --state draft
  assay rules --ran-before 7d --count`,
	}
	format, filter := addFormat(cmd), a.addRuleFilter(cmd)
	cmd.Flags().BoolVar(&count, "count", false, "count the rules by status, trigger, kind, state and entity")
	a.completeNames(cmd)
	addGroup(cmd, "Write and try a rule:",
		a.rulesNewCommand(), a.rulesAddCommand(), a.rulesEditCommand(), a.rulesShowCommand(), a.rulesCheckCommand(), a.rulesRunCommand())
	addGroup(cmd, "Put it to work:", a.rulesDeployCommand(), a.rulesPublishCommand(), a.rulesEnsureCommand(),
		a.rulesDisableCommand(), a.rulesEnableCommand(), a.rulesDuplicateCommand(), a.rulesDeleteCommand())
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, _ []string) error {
		if count {
			return countRules(ctx, c, *filter, format)
		}
		return listRules(ctx, c, *filter, format)
	})
}

func (a *app) addRuleFilter(cmd *cobra.Command) *api.RuleFilter {
	f := &api.RuleFilter{}
	addChoice(cmd, "status", "only those with this latest `status`, such as FAILED_CRITICAL (repeatable)", texts(run.Statuses),
		func(status string) { f.Status = append(f.Status, status) })
	addChoice(cmd, "trigger", "only those whose last run had this `trigger`: MANUAL, SCHEDULE or ARRIVAL (repeatable)",
		texts([]run.Trigger{run.Manual, run.Scheduled, run.Arrival}), func(trigger string) { f.Trigger = append(f.Trigger, trigger) })
	addChoice(cmd, "kind", "only those of this `kind` (repeatable)", texts(rule.Kinds()), func(kind string) { f.Kind = append(f.Kind, kind) })
	// Here the flag hides the one that names the state folder, so it does the work of both.
	states := []service.State{service.Deployed, service.Enabled, service.Disabled, service.Draft}
	cmd.Flags().Var(parsedFlag(func(text string) error {
		if slices.Contains(states, service.State(text)) {
			f.State = service.State(text)
			return nil
		} else if info, err := os.Stat(text); err != nil || !info.IsDir() {
			return fmt.Errorf("use one of %s, or a state folder that exists", strings.Join(texts(states), ", "))
		}
		a.state = text
		return nil
	}), "state", "only those in this `state`: deployed, enabled, disabled or draft (default deployed); any other word is the state folder")
	completeChoices(cmd, "state", texts(states)...)
	cmd.Flags().StringVar(&f.Entity, "entity", "", "only those on the entity with this `name`")
	cmd.Flags().StringVar(&f.Search, "search", "", "only those with this `text` in their name or id")
	addMoment(cmd, "ran-after", "only those that last ran after this `time`, or within a duration such as 24h", -1, &f.RanAfter)
	addMoment(cmd, "ran-before", "only those that have not run since this `time`, or for a duration such as 7d", -1, &f.RanBefore)
	return f
}

// ruleJSON has a last run that is null and not absent, so that a script need not test for the key.
type ruleJSON struct {
	api.Rule
	LastRun *api.Run `json:"lastRun"`
}

func listRules(ctx context.Context, c *client.Client, filter api.RuleFilter, format *formatFlag) error {
	rules, err := c.Rules(ctx, filter)
	if err != nil {
		return err
	}
	whenEmpty := "No rules match."
	if filter.State == service.Draft {
		whenEmpty = "No drafts found. Add one with `assay rules add FILE`."
	} else if reflect.ValueOf(filter).IsZero() {
		whenEmpty = "No rules found. Add some under `rules:` in `assay.yaml`."
	}
	value := map[string]any{"rules": each(rules, func(r api.Rule) ruleJSON { return ruleJSON{r, r.LastRun} })}
	return format.print(value, func(w io.Writer, f report.Format, style report.Style) error {
		return report.Rules(w, f, style, each(rules, func(r api.Rule) report.RuleState {
			return report.RuleState{
				Rule:   rule.Rule{ID: r.ID, Name: r.Name, Entity: r.Entity, Kind: r.Kind, Disabled: r.Disabled},
				Status: r.Status, Draft: r.State == service.Draft, Last: lastRunOf(r.LastRun),
			}
		}), time.Now(), whenEmpty)
	})
}

func countRules(ctx context.Context, c *client.Client, filter api.RuleFilter, format *formatFlag) error {
	counts, err := c.CountRules(ctx, filter)
	if err != nil {
		return err
	}
	return format.print(counts, report.Sheet{Title: plural(counts.Total, "rule"), Facts: [][2]string{
		{"status", tally(counts.Status)}, {"trigger", tally(counts.Trigger)}, {"kind", tally(counts.Kind)},
		{"state", tally(counts.State)}, {"entity", tally(counts.Entity)},
	}}.Write)
}

func tally[K ~string](counts map[K]int) string {
	return strings.Join(each(slices.Sorted(maps.Keys(counts)), func(key K) string { return fmt.Sprint(key, ": ", counts[key]) }), "\n")
}

func (a *app) rulesShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show RULE", Short: "Show a rule or a draft, with its definition and its code",
		Args: takes(aRule), ValidArgsFunction: a.completeRule(service.Deployed, service.Draft),
	}
	format := addFormat(cmd)
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		r, err := c.Rule(ctx, args[0])
		if err != nil {
			return err
		}
		return format.print(ruleJSON{r, r.LastRun}, ruleSheet(r).Write)
	})
}

func ruleSheet(r api.Rule) report.Sheet {
	state, status := string(r.State), string(r.Status)
	if r.DisabledReason != "" {
		state += ": " + r.DisabledReason
	}
	if r.Edited {
		status += ", and edited since run " + r.LastRun.ID + " of " + report.Moment(r.LastRun.Started)
	} else if r.LastRun != nil {
		status += ", in run " + r.LastRun.ID + " of " + report.Moment(r.LastRun.Started) + "\n" + r.LastRun.Message
	}
	sheet := report.Sheet{Title: r.Entity + " › " + r.Name, Facts: [][2]string{
		{"id", r.ID}, {"state", state}, {"status", status}, {"schedule", describeSchedule(r.Schedule)}, {"notifies", strings.Join(r.Notify, ", ")},
		{"from", describeOrigin(r.Origin)}, {"version", strconv.FormatInt(r.Version, 10) + ", by " + r.UpdatedBy + " on " + report.Moment(r.Updated)},
	}}
	definition, _ := r.Definition.Parse() // The service has written it from a rule.
	files, err := project.RuleFiles(definition)
	if err != nil {
		sheet.Facts = append(sheet.Facts, [2]string{"note", err.Error() + ": --format json shows it"})
	}
	sheet.Files = each(files, func(file project.File) [2]string { return [2]string{path.Base(file.Path), file.Text} })
	return sheet
}

func describeSchedule(when *schedule.Schedule) string {
	if when == nil {
		return ""
	}
	text := strings.TrimSpace(when.Cron + " " + when.Timezone)
	if next, fires := when.Next(time.Now()); fires {
		text += ", next on " + next.Format(firingLayout)
	}
	return text
}

func describeOrigin(o api.Origin) string {
	switch {
	case o.Differs:
		return o.File + ", edited since"
	case o.Seeded:
		return o.File
	}
	return "added by " + o.CreatedBy
}

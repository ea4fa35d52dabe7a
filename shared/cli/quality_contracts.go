package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/report"
	"github.com/assaydata/assay/shared/service"
)

func (a *app) dependenciesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "dependencies ENTITY [FIELD...]", Short: "List the rules, pipelines and references that depend on fields", Args: entityAnd(quality.MaxFields, "any fields"),
	}
	format := addFormat(cmd)
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		found, err := c.Dependencies(ctx, args[0], args[1:])
		if err != nil {
			return err
		}
		return format.print(map[string]any{"dependencies": found}, func(w io.Writer, f report.Format, style report.Style) error {
			return report.Dependencies(w, f, style, found)
		})
	})
}

type impactFlags struct {
	set        []string
	definition string
}

func (a *app) impactCommand() *cobra.Command {
	var flags impactFlags
	cmd := &cobra.Command{
		Use: "impact ENTITY", Short: "Count the stored records that other contracts would give another state", Args: takes(anEntity),
		Long: `Count the stored records that other contracts would give another state, and list what depends on those fields. Nothing is changed.
Without --set or --definition, the contracts are those of the project file, held against those that were last applied.`,
		Example: `  assay quality impact customers --set email.validation=STRICT --set phone.empty=false
  assay quality impact customers --server https://assay.example.com`,
	}
	format := addFormat(cmd)
	cmd.Flags().StringArrayVar(&flags.set, "set", nil, "propose `FIELD.KEY=VALUE`, with a key of the project file; no value removes the key (repeatable)")
	cmd.Flags().StringVar(&flags.definition, "definition", "", "propose the earlier definition with this `id`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, n := cmd.Context(), needProject
		if len(flags.set) == 0 && flags.definition == "" {
			n = needState // To apply the files would be to make the change.
		}
		return a.withClient(ctx, n, func(c *client.Client) error {
			present, err := client.Settings[entity.Entity]{Client: c, Plural: "entities"}.Get(ctx, args[0])
			if err != nil && n == needState && a.isLocal() {
				return fmt.Errorf("%w among those that have been applied, so the project file has nothing to be held against: give --set", err)
			} else if err != nil {
				return err
			}
			proposed, err := a.propose(ctx, c, present.Definition, flags)
			if err != nil {
				return err
			}
			return a.preview(ctx, c, present.Definition, proposed, format)
		})
	}
	return cmd
}

func (a *app) propose(ctx context.Context, c *client.Client, e entity.Entity, flags impactFlags) (entity.Definition, error) {
	if len(flags.set) == 0 && flags.definition == "" {
		p, err := a.load(nil)
		if err != nil {
			return entity.Definition{}, err
		} else if !slices.Contains(service.EntityNames(p), e.Name) {
			return entity.Definition{}, fmt.Errorf("%s has no entity %s: give --set", p.Path, e.Name)
		}
		return entity.Named(p.Entities, e.Name).Definition(), nil
	}
	if flags.definition != "" {
		earlier, err := findRevision(ctx, c, e.Name, flags.definition)
		if err != nil {
			return entity.Definition{}, err
		}
		e.Fields, e.Missing = earlier.Definition.Fields, earlier.Definition.Missing
	}
	for _, setting := range flags.set {
		field, err := setTerm(e, setting)
		if err != nil {
			return entity.Definition{}, fmt.Errorf("--set %s: %w", setting, err)
		}
		e = e.Amended([]entity.Field{field})
	}
	return e.Definition(), nil
}

// setTerm returns the field that FIELD.KEY=VALUE makes of an entity's. The service says whether the value will do.
func setTerm(e entity.Entity, setting string) (entity.Field, error) {
	place, value, assigns := strings.Cut(setting, "=")
	dot := strings.LastIndex(place, ".")
	if dot <= 0 || !assigns {
		return entity.Field{}, errors.New("write FIELD.KEY=VALUE, such as email.validation=STRICT")
	}
	field := e.Field(place[:dot])
	switch place[dot+1:] {
	case "type":
		field.Type = entity.Type(strings.ToLower(value))
	case "format":
		field.Format = value
	case "token":
		field.Token = strings.ToUpper(value)
	case "validation":
		field.Validation = entity.Validation(strings.ToUpper(value))
	case "error":
		field.Error = entity.Policy(strings.ToUpper(value))
	case "errorReplacement":
		field.ErrorReplacement = value
	case "empty":
		if field.Required = value == "false"; !slices.Contains([]string{"true", "false", ""}, value) {
			return field, errors.New("`empty` is true or false")
		}
	default:
		return field, errors.New("the keys are type, format, token, validation, empty, error and errorReplacement")
	}
	return field, nil
}

func (a *app) preview(ctx context.Context, c *client.Client, e entity.Entity, proposed entity.Definition, format *formatFlag) error {
	if quality.DefinitionID(proposed) == quality.DefinitionID(e.Definition()) {
		return fmt.Errorf("%s has those contracts already: propose others, as with --set email.validation=STRICT", e.Name)
	}
	proposal := service.Proposal{Fields: append([]entity.Field{}, proposed.Amendments(e.Definition())...), Missing: new(append([]string{}, proposed.Missing...))}
	task, err := c.PreviewImpact(context.WithoutCancel(ctx), e.Name, proposal)
	if err == nil {
		task, err = a.awaitTask(ctx, c, task, "previewing")
	}
	if err != nil {
		return err
	}
	changed := proposed.Changed(e.Definition())
	dependencies, err := c.Dependencies(ctx, e.Name, changed)
	if err != nil {
		return err
	}
	changes := each(changed, func(name string) string {
		return fmt.Sprintf("%s: %s → %s", name, report.Terms(e.Field(name)), report.Terms(entity.Entity{Fields: proposed.Fields}.Field(name)))
	})
	changes = append(changes, describeMissing(e.Missing, proposed.Missing)...)
	remark := "Nothing was changed."
	if runs := task.Impact.Runs; len(runs) == 1 {
		remark += " The records: " + a.line("details", runs[0])
	} else if len(runs) > 1 {
		remark += fmt.Sprintf(" The first of %d parts of the records: %s", len(runs), a.line("details", runs[0]))
	}
	return format.print(map[string]any{"preview": task, "dependencies": dependencies}, func(w io.Writer, f report.Format, style report.Style) error {
		return report.Impact(w, f, style, task, changes, dependencies, remark)
	})
}

func (a *app) definitionsCommand() *cobra.Command {
	limit := 50
	cmd := &cobra.Command{Use: "history ENTITY", Short: "List the definitions that a table has had", Args: takes(anEntity)}
	format := addFormat(cmd)
	addLimit(cmd, "list at most this `many`", &limit)
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		revisions, err := c.Revisions(ctx, args[0], limit)
		if err != nil {
			return err
		}
		list := report.List{Titles: []string{"definition", "number", "when", "by", "note", "changes"}, Empty: args[0] + " has never had a field contract."}
		for i, r := range revisions {
			var before []string
			if i+1 < len(revisions) {
				before = revisions[i+1].Definition.Missing
			}
			when, id := "", r.ID
			if !r.At.IsZero() {
				when = report.Moment(r.At)
			}
			if r.Current {
				id += " (current)"
			}
			list.Add(id, strconv.Itoa(r.Number), when, r.By, r.Note, strings.Join(append(each(r.Changed, func(name string) string {
				return name + ": " + report.Terms(entity.Entity{Fields: r.Definition.Fields}.Field(name))
			}), describeMissing(before, r.Definition.Missing)...), "; "))
		}
		return format.print(map[string]any{"definitions": revisions}, list.Write)
	})
}

// findRevision finds a definition by its id, or by its number in the history.
func findRevision(ctx context.Context, c *client.Client, name, id string) (service.Revision, error) {
	revisions, err := c.Revisions(ctx, name, client.All)
	if err != nil {
		return service.Revision{}, err
	} else if i := slices.IndexFunc(revisions, func(r service.Revision) bool { return r.ID == id || strconv.Itoa(r.Number) == id }); i >= 0 {
		return revisions[i], nil
	}
	return service.Revision{}, fmt.Errorf("%s has never had a definition %.80q: `assay quality history` lists them", name, id)
}

func (a *app) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "restore ENTITY DEFINITION", Short: "Give a table an earlier definition again", Args: takes(anEntity, "a definition's id or number"),
		Long: "Give a table an earlier definition again, by an edit that is logged like any other. Values that a load has cleared do not come back.",
	}
	yes := addYes(cmd)
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		present, err := client.Settings[entity.Entity]{Client: c, Plural: "entities"}.Get(ctx, args[0])
		if err != nil {
			return err
		}
		earlier, err := findRevision(ctx, c, present.Name, args[1])
		if err != nil {
			return err
		} else if err := yes.ask(ctx, "Restore the definition %s of %s?", earlier.ID, present.Name); err != nil {
			return err
		}
		restored, err := c.Restore(ctx, present.Name, earlier.ID, present.Version)
		if err != nil {
			return err
		}
		say("Restored the definition %s of %s. Values that a load has cleared do not come back.", earlier.ID, restored.Name)
		if restored.Differs {
			remark("It now differs from %s, which a local `assay check` or `assay load` goes by. It stands until the entity changes there.", restored.File)
		}
		return nil
	})
}

// describeMissing returns a line if the words for no value have changed.
func describeMissing(from, to []string) []string {
	if slices.Equal(from, to) {
		return nil
	}
	return []string{fmt.Sprintf("missing: %q → %q", from, to)}
}

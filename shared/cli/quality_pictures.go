package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/report"
)

func (a *app) measureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "measure ENTITY", Short: "Save a picture of a table's scores and coverage", Args: takes(anEntity),
		Long: "Save a picture of a table: its scores by field, its definition, and the share of its records calculated under that. It recalculates nothing.",
	}
	format := addFormat(cmd)
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		picture, err := c.Measure(ctx, args[0])
		if err != nil {
			return err
		}
		return format.print(picture, describePicture(picture, a.nextSteps(picture.Entity, picture.Measurement)).Write)
	})
}

func describePicture(p quality.Picture, remarks []string) report.Measured {
	title := fmt.Sprintf("Picture %s of %s", p.ID, p.Entity)
	if p.Stale {
		title += " (stale)"
	}
	return report.Measured{
		Title: title, Measurement: p.Measurement, Contracts: *p.Contracts, Facts: [][2]string{{"taken", report.Moment(p.At) + " by " + p.By}}, Remarks: remarks,
	}
}

func (a *app) picturesCommand() *cobra.Command {
	limit := 50
	cmd := &cobra.Command{Use: "pictures ENTITY [PICTURE]", Short: "List a table's pictures, or show one", Args: entityAnd(1, "a picture's id or none")}
	format := addFormat(cmd)
	addLimit(cmd, "list at most this `many`", &limit)
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		if len(args) > 1 {
			picture, err := c.Picture(ctx, args[0], args[1])
			if err != nil {
				return err
			}
			return format.print(picture, describePicture(picture, nil).Write)
		}
		pictures, err := c.Pictures(ctx, args[0], limit)
		if err != nil {
			return err
		}
		return format.print(map[string]any{"pictures": pictures}, func(w io.Writer, f report.Format, style report.Style) error {
			return report.Pictures(w, f, style, pictures, "No pictures found. Take one with `assay quality measure ENTITY`.")
		})
	})
}

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "compare ENTITY [FROM [TO]]", Short: "Compare two pictures, by default the last two", Args: entityAnd(2, "up to two pictures' ids"),
	}
	format := addFormat(cmd)
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		args = append(args, "", "")
		comparison, err := c.ComparePictures(ctx, args[0], args[1], args[2])
		if err != nil {
			return err
		}
		return format.print(comparison, func(w io.Writer, f report.Format, style report.Style) error {
			return report.Comparison(w, f, style, comparison)
		})
	})
}

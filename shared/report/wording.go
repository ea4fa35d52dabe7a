package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
)

// look is how a status is shown. The marks differ in shape, so that colour is never needed.
type look struct {
	mark, emoji, word string
	color             ink
}

var looks = map[run.Status]look{
	run.Passed:         {"✓", "✅", "passed", green},
	run.AwaitingRun:    {"·", "⚪", "needs run", dim},
	run.Running:        {"»", "⏳", "running", cyan},
	run.FailedModerate: {"▲", "⚠️", "moderate", yellow},
	run.FailedCritical: {"✗", "❌", "critical", red},
	run.Aborted:        {"■", "⏹️", "aborted", magenta},
	run.Error:          {"!", "🛑", "error", magenta},
}

// waiting is the look of a running run that has no capacity yet.
var waiting = look{"…", "⏳", "waiting", cyan}

func lookOf(status run.Status) look {
	if l, ok := looks[status]; ok {
		return l
	}
	return look{"?", "❓", Clean(string(status)), plain}
}

func statusCell(status run.Status) cell {
	l := lookOf(status)
	return cell{l.mark + " " + l.word, l.color}
}

func isFailure(status run.Status) bool {
	return status == run.FailedModerate || status == run.FailedCritical
}

// hasCounts reports whether a run's counts are of rows, and are final.
func hasCounts(r run.Run) bool {
	return !r.Rule.Kind.TableLevel() && (r.Status == run.Passed || isFailure(r.Status))
}

// counts says how many rows failed, out of those that were not skipped: a tolerance is a share of the same.
func counts(r run.Run) string {
	judged := r.Checked - r.Skipped
	var text string
	switch {
	case r.Failed > judged:
		// A sql rule may return more rows than its entity has.
		text = plural(r.Failed, "row") + " failed"
	case r.Failed > 0:
		text = fmt.Sprintf("%s of %s failed (%s)", thousands(r.Failed), plural(judged, "row"), share(r.Failed, judged))
	case r.Checked == 0:
		return "no rows were checked"
	default:
		text = plural(judged, "row")
	}
	if r.Failed > 0 && !r.Rule.Tolerance.IsZero() {
		text += "; " + tolerance(r.Rule.Tolerance) + " allowed"
	}
	if r.Skipped > 0 {
		text += "; " + thousands(r.Skipped) + " skipped"
	}
	return text
}

func tolerance(t rule.Tolerance) string {
	if rows, err := strconv.ParseInt(t.String(), 10, 64); err == nil {
		return thousands(rows)
	}
	return Clean(t.String())
}

// fullMessage is for formats that show a message without the counts beside it.
func fullMessage(r run.Run) string {
	if !isFailure(r.Status) || !hasCounts(r) {
		return r.Message
	}
	sentence := counts(r)
	sentence = strings.ToUpper(sentence[:1]) + sentence[1:]
	if r.Message == "" {
		return sentence + "."
	}
	return sentence + ". " + r.Message
}

// share never rounds a part to nothing, or to the whole.
func share(part, whole int64) string {
	percent := 100 * float64(part) / float64(whole)
	switch {
	case percent < 0.01:
		return "<0.01%"
	case percent > 99.9 && part < whole:
		return ">99.9%"
	case percent < 1:
		return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.2f", percent), "0"), ".") + "%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", percent), ".0") + "%"
}

func thousands[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func plural[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return thousands(n) + " " + noun + "s"
}

func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", max(0, d.Milliseconds()))
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func ago(then, now time.Time) string {
	switch age := now.Sub(then); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%dm ago", age/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%dh ago", age/time.Hour)
	case age < 30*24*time.Hour:
		return fmt.Sprintf("%dd ago", age/(24*time.Hour))
	}
	return then.In(now.Location()).Format(time.DateOnly)
}

// name is a run's rule, marked if the run is a trial or a draft's.
func name(r run.Run) string {
	text := shorten(Clean(r.Name), 2*hugeCell)
	if r.Trial {
		return text + " (trial)"
	} else if r.Draft {
		return text + " (draft)"
	}
	return text
}

func title(r run.Run) string { return Clean(r.Entity) + " › " + name(r) }

package check

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/value"
)

func (l *layer) compileFormula(sql string) part {
	p := l.apart(func(probe *Probe) (p part) {
		p.sql, p.operands, p.err = l.compileValue(probe, sql)
		return p
	})
	if p.err == nil {
		sql, p.err = l.describe("TRY("+p.sql+")", p.operands)
		p.gives = source.StoredField("", sql).Stored
	}
	p.err = mistakeIn("the formula", p.err)
	return p
}

// checkFixed says why a fixed value could never be one of a field's.
func (r *Relation) checkFixed(field source.Field, text string) error {
	as := r.typeOf(field)
	if _, ok := r.canonical(field, text); !ok && !value.Missing(text, nil) {
		example := map[bool]string{true: "2026-05-01 or 2026-05-01T13:45:00Z", false: "1000.5"}[as.Temporal()]
		if as == entity.Boolean || as == entity.Integer {
			return fmt.Errorf("the value %.80q %s, which %s is", text, unreadable[as], field.Name)
		}
		return fmt.Errorf("the value %.80q is not plainly one that %s can hold: write it like %s", text, field.Name, example)
	}
	return nil
}

// canonical returns a value in the one spelling of a field's type, and false if the field cannot hold it just so.
func (r *Relation) canonical(field source.Field, text string) (string, bool) {
	as := r.typeOf(field)
	key, ok := r.spell(text, as)
	switch count, _ := strconv.ParseInt(key, 10, 64); {
	case as.Numeric():
		bound, err := value.ParseBound(text, r.zone)
		var digits, scale int
		if _, other := fmt.Sscanf(field.SQL, "DECIMAL(%d,%d)", &digits, &scale); other == nil {
			_, _, ok = bound.Number.Scaled(scale)
		}
		return key, ok && err == nil && !bound.IsTime && (as != entity.Integer || bound.Number.Whole())
	case as == entity.Boolean:
		return strconv.FormatBool(key == "1"), ok
	case as == entity.Date:
		return time.UnixMicro(count * value.MicrosPerDay).UTC().Format(time.DateOnly), ok
	case as == entity.Timestamp:
		return time.UnixMicro(count).In(r.zone).Format("2006-01-02 15:04:05.999999-07:00"), ok && !strings.Contains(key, "+")
	}
	return text, true
}

// asWritten reports whether a correction's value is text for a field that is text, and so will be read as its file spells values.
func (l *layer) asWritten(a amendment) bool {
	field := l.amended[a.field]
	if as := l.Relation.typeOf(field); a.formula < 0 {
		return as == "" || as == entity.String
	}
	return field.Text() && l.formulas.list[a.formula].gives == entity.String
}

// spelling adds the view with each row's new value as text. It is NULL where there is none, or none that the field can hold.
func (l *layer) spelling(result string) string {
	r := l.Relation
	// spellers has one for each correction that gives a number to a field that is text.
	spellers, plain := make([]func(file int) func(string) string, len(l.amendments)), make([]bool, len(l.amendments))
	for place, a := range l.amendments {
		if a.problem != nil {
			continue
		}
		field := l.amended[a.field]
		as := r.typeOf(field)
		if plain[place] = l.asWritten(a); !plain[place] && field.Text() && (as.Numeric() || as == "" && l.formulas.list[a.formula].gives.Numeric()) {
			spellers[place] = r.spellers(field)
		}
	}
	return r.step("spelled", func(b *Binding) string {
		return b.Calls.Call(duck.Varchar, func(args []duck.Vector, out *duck.Vector) {
			for row, pick := range duck.Values[int64](args[0]) {
				if args[0].Null(row) || pick&255 > byValue {
					out.SetNull(row)
					continue
				}
				place, text, ok := pick>>placeShift, args[1].Text(row), true
				if a := &l.amendments[place]; a.Value != nil {
					text = *a.Value
				} else if value.Missing(text, r.Entity.Missing) {
					ok = false
				}
				if ok && !plain[place] {
					text, ok = r.canonical(l.amended[l.amendments[place].field], text)
				}
				if n, isNumber := value.ParseNumber(text, value.Point); ok && spellers[place] != nil {
					segment, _ := source.SplitPosition(duck.Values[int64](args[2])[row])
					text, ok = spellers[place](r.Table.Segments[segment].File)(n.String()), isNumber
				}
				if out.SetText(row, text); !ok {
					out.SetNull(row)
				}
			}
		}, l.pick, result, "pos")
	})
}

// typed returns the SQL of a new value, given as text, in the form of a field's others.
func (l *layer) typed(field source.Field, text string) string {
	instant, format := "TRY_CAST("+text+" AS TIMESTAMPTZ)", l.Relation.Entity.Field(field.Name).Format
	switch {
	case storesTimes(field):
		return "TRY_CAST(" + instant + " AS " + field.SQL + ")"
	case !field.Text():
		return "TRY_CAST(" + text + " AS " + field.SQL + ")"
	case format == "":
		return text
	}
	formatted := "strftime(" + instant + ", " + duck.Text(format) + ")"
	if format == "%s" {
		formatted = "(epoch_us(" + instant + ") // 1000000)::VARCHAR"
	}
	return fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", l.givesText(), text, formatted)
}

// givesText returns the SQL that is true where a row's correction is a formula for text.
func (l *layer) givesText() string {
	places := []string{"-1"}
	for i, formula := range l.formulas.list {
		if formula.gives == entity.String {
			places = append(places, strconv.Itoa(i))
		}
	}
	return pickedMeans(l.pick) + " IN (" + strings.Join(places, ", ") + ")"
}

// mustReadBack turns away a time that would be read as another: one that a format cuts short, or that falls in a repeated hour.
// It leaves the field replaced by its new values alone.
func (l *layer) mustReadBack(field source.Field, values, text string) {
	r := l.Relation
	if as := r.typeOf(field); as.Temporal() && (storesTimes(field) || r.Entity.Field(field.Name).Format != "") {
		r.replace(field, values)
		meant, exempt := "epoch_us(TRY_CAST("+text+" AS TIMESTAMPTZ))", fmt.Sprint(field.Text(), " AND ", l.givesText())
		if as == entity.Date {
			meant = "TRY_CAST(" + text + " AS DATE) - DATE '1970-01-01'"
		}
		l.when(fmt.Sprintf("%s IS NOT NULL AND NOT (%s) AND %s IS DISTINCT FROM (%s)", values, exempt, r.moment(field, as).value(), meant),
			l.reason("%s cannot hold the new value exactly, in its format or its type", field.Name))
	}
}

// finish works out the new values, and puts them in the place of the old ones.
func (l *layer) finish() {
	r, means := l.Relation, pickedMeans(l.pick)
	l.when(l.pick+" IS NULL", Passed)
	for place, a := range l.amendments {
		if a.problem != nil && len(l.Reasons) <= load.MaxCorrectionSQL {
			l.when(fmt.Sprintf("%s = %d", pickedPlace(l.pick), place), l.reason("%s", a.problem.Message))
		}
	}
	l.when(fmt.Sprintf("%s = %d", means, byNoMeans), l.reason("the correction no longer fits the pipeline"))
	l.when(fmt.Sprintf("%s = %d", means, byNoDecision), l.reason("a condition cannot be worked out for this row"))
	results := []string{"WHEN -1 THEN NULL::VARCHAR"}
	for i, formula := range l.formulas.list {
		if formula.err != nil {
			continue
		}
		results = append(results, fmt.Sprintf("WHEN %d THEN TRY(%s)::VARCHAR", i, formula.sql))
		for _, operand := range formula.operands {
			if operand.bad != "" {
				l.when(fmt.Sprintf("%s = %d AND %s", means, i, operand.bad), l.reason("%s %s, so the formula cannot be worked out", operand.field.Name, operand.why))
			}
		}
		l.when(fmt.Sprintf("%s = %d AND TRY((%s) IS NULL) IS NULL", means, i, formula.sql), l.reason("the formula cannot be worked out for this row"))
	}
	result := r.stepSQL("CASE " + means + " " + strings.Join(results, " ") + " END")
	l.when(fmt.Sprintf("%s < %d AND coalesce(trim(%s), '') = ''", means, byValue, result), l.reason("the formula gives no value for this row"))
	l.apply(l.spelling(result))
}

// apply puts each new value, given as text, in the place of the old one, unless there is a reason not to.
func (l *layer) apply(text string) {
	r := l.Relation
	olds, news := make([]string, len(l.amended)), make([]string, len(l.amended))
	for i, field := range l.amended {
		own, unfit := fmt.Sprintf("%s = %d", pickedField(l.pick), i), cmp.Or(unreadable[r.typeOf(field)], "stands for no value")
		if field.Stored == entity.Decimal {
			unfit += " that fits " + field.SQL
		}
		olds[i], news[i] = r.raw(field), r.stepSQL("CASE WHEN "+own+" THEN "+l.typed(field, text)+" END")
		l.original = append(l.original, fmt.Sprintf("WHEN %d THEN %s::VARCHAR", i, r.shown(field).SQL))
		l.when(fmt.Sprintf("%s AND %s <> %d AND %s IS NULL", own, pickedMeans(l.pick), byClearing, news[i]), l.reason("the new value %s", unfit))
		l.when(fmt.Sprintf("%s AND (%s IS NOT DISTINCT FROM %s OR %[2]s IS NULL AND %[4]s)", own, news[i], olds[i], r.missing(field)),
			l.reason("the new value is the same as the old"))
		l.mustReadBack(field, news[i], text)
	}
	l.otherwise = fmt.Sprint(l.reason(load.Amended))
	l.verdict = r.stepSQL(l.Verdict())
	for i, field := range l.amended {
		changed := fmt.Sprintf("%s = %s AND %s = %d", l.verdict, l.otherwise, pickedField(l.pick), i)
		l.corrected = append(l.corrected, fmt.Sprintf("WHEN %d THEN CASE WHEN %s THEN %s::VARCHAR END", i, changed, news[i]))
		r.replace(field, "CASE WHEN "+changed+" THEN "+news[i]+" ELSE "+olds[i]+" END")
	}
}

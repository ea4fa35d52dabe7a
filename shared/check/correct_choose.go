package check

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/source"
	"github.com/assaydata/assay/shared/value"
)

// equality says that SQL gives a text, in which "" stands for NULL. Equalities are looked up, so ten thousand cost no more than one.
type equality struct{ sql, text string }

var plainEquality = regexp.MustCompile(`^\s*(?:([A-Za-z_]\w*)|"([^"]+)")\s*=\s*(?:'((?:[^'{]|'')+)'|(-?(?:0|[1-9]\d{0,17})))\s*$`)

func (l *layer) addCondition(a *amendment, condition string) error {
	if e, ok := l.equalityIn(condition); ok {
		a.equalities = append(a.equalities, e)
		return nil
	}
	i, err := l.conditions.place(condition, "conditions, besides those such as id = 7", l.compileCondition)
	if err == nil {
		a.tests = append(a.tests, i)
	}
	return err
}

// equalityIn reads a condition such as id = 7 or country = 'DE' as the typer would, without the cost of parsing it.
func (l *layer) equalityIn(condition string) (equality, bool) {
	found, r := plainEquality.FindStringSubmatch(condition), l.Relation
	if found == nil {
		return equality{}, false
	}
	field, err := l.find(found[1] + found[2])
	text, as := strings.ReplaceAll(found[3], "''", "'")+found[4], r.typeOf(field)
	if _, unclear := value.ParseBound(text, r.zone); err != nil || value.Missing(text, r.Entity.Missing) || as.Numeric() && unclear != nil {
		return equality{}, false
	} else if isNumber := found[4] != ""; isNumber && as == "" {
		switch (operand{l.Probe, field}).mostly() {
		case truth:
			return equality{}, false
		case number, instant, unknown:
			as = entity.Number
		}
	} else if isNumber && !as.Numeric() && as != entity.String {
		return equality{}, false
	}
	return l.equals(field, as, text)
}

// equals returns the test that a field has a value, when both are read as a type. One that cannot be read equals nothing.
func (l *layer) equals(field source.Field, as entity.Type, text string) (equality, bool) {
	key, ok := l.Relation.spell(text, as)
	if !ok || as == source.Nested || as == source.Interval {
		return equality{}, false
	}
	column := l.keyOf(field, as)
	return equality{column.sql, key}, column.err == nil
}

type typedField struct {
	source.Field
	as entity.Type
}

// asShown asks for a field as details show it.
const asShown entity.Type = "shown"

func (l *layer) keyOf(field source.Field, as entity.Type) part {
	made, known := l.keys[typedField{field, as}]
	if known {
		return made
	}
	made = l.apart(func(p *Probe) part {
		if as == asShown {
			return part{sql: "CASE WHEN NOT " + l.Relation.missing(field) + " THEN " + l.Relation.shown(field).SQL + "::VARCHAR END"}
		}
		c, key := p.key(field, as)
		return part{sql: "CASE WHEN NOT " + cmp.Or(c.bad, "false") + " THEN (" + key.SQL + ")::VARCHAR END"}
	})
	l.keys[typedField{field, as}] = made
	return made
}

// The states of a condition in a row. It is NULL where it cannot be worked out.
const holds, doesNotHold = 0, 1

func (l *layer) compileCondition(sql string) part {
	p := l.apart(func(probe *Probe) (p part) {
		var tree duck.Node
		if tree, p.err = l.parseExpression(sql); p.err == nil {
			p.sql, p.operands, p.err = l.compileTest(probe, tree, doesNotHold, doesNotHold)
		}
		return p
	})
	err := p.err
	if err == nil {
		_, err = l.describe(p.sql, p.operands)
	}
	if bad := anyBad(p.operands); bad != "" {
		p.sql = "CASE WHEN NOT coalesce(" + bad + ", false) THEN " + p.sql + " END"
	}
	p.err = mistakeIn("the condition", err)
	return p
}

// rewording turns what is said of a rule's SQL into what is true of a correction's.
var rewording = strings.NewReplacer(
	"the expression: ", "",
	": use a rule of kind sql", ", since it works on one record at a time",
	": use a rule of kind aggregate or sql", ", since it works on one record at a time",
	"TRY can not be used in combination with a volatile function", "it must give the same for a record each time, which a function such as random does not",
)

func mistakeIn(what string, err error) error {
	if err == nil {
		return nil
	}
	return errors.New(what + ": " + rewording.Replace(err.Error()))
}

// ways returns the sets of equalities of which one must hold for a correction to match. A failed value is matched as it is written,
// or else by its type, since details show it as it would be stored.
func (l *layer) ways(a amendment) [][]equality {
	if a.Match == nil {
		return [][]equality{a.equalities}
	}
	r, field := l.Relation, l.amended[a.field]
	written := equality{l.keyOf(field, asShown).sql, *a.Match}
	if value.Missing(*a.Match, r.Entity.Missing) {
		written.text = ""
	}
	ways := [][]equality{append(slices.Clone(a.equalities), written)}
	if as := r.typeOf(field); as != "" && as != entity.String {
		if typed, ok := l.equals(field, as, *a.Match); ok {
			ways = append(ways, append(slices.Clone(a.equalities), typed))
		}
	}
	return ways
}

// index finds the corrections that have equalities on the same columns. Under each key they are in their order of precedence.
type index struct {
	columns []int
	places  map[string][]int
}

// chooser finds a row's correction. Its arguments are whether the row fails, each condition, and then each column of an index.
type chooser struct {
	amendments []amendment
	indexes    []index
	arguments  []string
}

func (c *chooser) add(place int, way []equality) {
	var columns []int
	var key []byte
	for _, e := range way {
		if !slices.Contains(c.arguments, e.sql) {
			c.arguments = append(c.arguments, e.sql)
		}
		columns, key = append(columns, slices.Index(c.arguments, e.sql)), appendKey(key, e.text)
	}
	i := slices.IndexFunc(c.indexes, func(x index) bool { return slices.Equal(x.columns, columns) })
	if i < 0 {
		i, c.indexes = len(c.indexes), append(c.indexes, index{columns, map[string][]int{}})
	}
	c.indexes[i].places[string(key)] = append(c.indexes[i].places[string(key)], place)
}

// appendKey ends a text with a byte that UTF-8 does not have.
func appendKey(key []byte, text string) []byte { return append(append(key, text...), 0xff) }

// choose returns the place of a row's correction, or -1. It is undecided if none of its conditions is false, and not all are true.
func (c *chooser) choose(args []duck.Vector, row int, key []byte) (best int, undecided bool) {
	best = -1
	for _, x := range c.indexes {
		key = key[:0]
		for _, column := range x.columns {
			key = appendKey(key, args[column].Text(row))
		}
		for _, place := range x.places[string(key)] {
			if best >= 0 && place >= best {
				break
			}
			ruledOut, unsure := false, false
			for _, test := range c.amendments[place].tests {
				null := args[1+test].Null(row)
				ruledOut, unsure = ruledOut || !null && duck.Values[int16](args[1+test])[row] != holds, unsure || null
			}
			if !ruledOut {
				best, undecided = place, unsure
			}
		}
	}
	return best, undecided
}

// A pick is NULL for a row without a correction. Otherwise it holds the correction's place, its field's, and how the value is made:
// by the formula with that place, or as one of these.
const (
	byValue = 250 + iota
	byClearing
	byNoMeans
	byNoDecision

	fieldShift, placeShift = 8, 24
)

func pickedMeans(pick string) string { return "(" + pick + " & 255)" }
func pickedField(pick string) string { return fmt.Sprintf("((%s >> %d) & 65535)", pick, fieldShift) }
func pickedPlace(pick string) string { return fmt.Sprintf("(%s >> %d)", pick, placeShift) }

func (l *layer) means(a amendment) int {
	switch {
	case a.problem != nil:
		return byNoMeans
	case a.Value == nil:
		return a.formula
	case value.Missing(*a.Value, nil):
		return byClearing
	}
	return byValue
}

// choose adds the view with each row's pick, given what is true for the rows that fail.
func (l *layer) choose(failing func(*Binding) string) {
	c := &chooser{amendments: l.amendments, arguments: []string{"true"}}
	for _, condition := range l.conditions.list {
		if condition.err != nil {
			condition.sql = "NULL"
		}
		c.arguments = append(c.arguments, "("+condition.sql+")::SMALLINT")
	}
	picks := make([]int64, len(l.amendments))
	for place, a := range l.amendments {
		if picks[place] = int64(place<<placeShift | a.field<<fieldShift | l.means(a)); a.field >= 0 {
			for _, way := range l.ways(a) {
				c.add(place, way)
			}
		}
	}
	fails, arguments := l.Relation.step("fails", failing), make([]string, len(c.arguments))
	for i, sql := range c.arguments {
		arguments[i] = "CASE WHEN " + fails + " THEN " + sql + " END"
	}
	l.pick = l.Relation.step("pick:"+strings.Join(arguments, ", "), func(b *Binding) string {
		key := make([]byte, 0, 256)
		return b.Calls.Call(duck.BigInt, func(args []duck.Vector, out *duck.Vector) {
			for row := range out.Len {
				place, undecided := -1, false
				if !args[0].Null(row) {
					place, undecided = c.choose(args, row, key)
				}
				if place < 0 {
					out.SetNull(row)
				} else if duck.Values[int64](*out)[row] = picks[place]; undecided {
					duck.Values[int64](*out)[row] = picks[place]&^255 | byNoDecision
				}
			}
		}, arguments...)
	})
}

// describePicked adds a view with a text about each row's correction.
func (l *layer) describePicked(what string, text func(amendment) string) string {
	return duck.Name(l.Relation.define(parsed, source.Field{}, "picked:"+what+l.pick, func(b *Binding) string {
		return b.Calls.Call(duck.Varchar, func(args []duck.Vector, out *duck.Vector) {
			for row, pick := range duck.Values[int64](args[0]) {
				if args[0].Null(row) {
					out.SetNull(row)
				} else {
					out.SetText(row, text(l.amendments[pick>>placeShift]))
				}
			}
		}, l.pick)
	}))
}

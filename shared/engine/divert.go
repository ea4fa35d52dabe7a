package engine

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/duck"
)

// diverted holds in a file the failed rows of a query that writes other rows. Each is a position, the verdicts and the shown texts.
type diverted struct {
	relation *check.Relation
	file     *os.File
	out      *bufio.Writer
	rows     int
}

// divert has a query also set aside the rows that it picks.
func (x *Execution) divert(q *scanQuery, r *check.Relation) (*diverted, error) {
	file, err := os.CreateTemp(x.temp, "failed-")
	if err != nil {
		return nil, err
	}
	d := &diverted{relation: r, file: file, out: bufio.NewWriter(file)}
	var verdicts, texts []int
	for _, column := range verdictColumns(r) {
		verdicts = append(verdicts, q.argument(column))
	}
	for _, field := range shownOf(r) {
		texts = append(texts, q.argument("CASE WHEN "+anyFailed(r)+" THEN "+field.SQL+"::VARCHAR END"))
	}
	consume := q.consume
	q.consume = func(args []duck.Vector, keep []bool) {
		consume(args, keep)
		for i := range keep {
			if !keep[i] {
				continue
			}
			row := binary.AppendUvarint(d.out.AvailableBuffer(), uint64(duck.Values[int64](args[0])[i]))
			for _, c := range verdicts {
				row = binary.AppendUvarint(row, uint64(duck.Values[int16](args[c])[i]))
			}
			for _, c := range texts {
				row = append(binary.AppendUvarint(row, uint64(len(args[c].Text(i)))), args[c].Text(i)...)
			}
			_, _ = d.out.Write(row) // Flush returns the error.
			d.rows++
		}
	}
	return d, nil
}

func (d *diverted) close() {
	_ = d.file.Close()
	_ = os.Remove(d.file.Name())
}

// write stores the rows, if there are any, with the columns that keptColumns gives.
func (d *diverted) write(ctx context.Context, db *duck.DB, path string) error {
	if err := d.out.Flush(); err != nil || d.rows == 0 {
		return err
	}
	list, verdicts := []string{"pos"}, verdictColumns(d.relation)
	for i, column := range verdicts {
		list = append(list, fmt.Sprintf("t%d::SMALLINT AS %s", i, column))
	}
	for i := range shownOf(d.relation) {
		list = append(list, fmt.Sprintf("nullif(t%d, '') AS %s", len(verdicts)+i, shownColumn(i)))
	}
	calls, from := db.Calls(), bufio.NewReader(io.NewSectionReader(d.file, 0, 1<<62))
	defer calls.Close()
	var text []byte
	table := calls.Table(len(list)-1, func(columns []duck.Vector) (rows int, err error) {
		for ; rows < min(d.rows, duck.VectorSize) && err == nil; rows++ {
			for c := range columns {
				n, failed := binary.ReadUvarint(from)
				switch err = errors.Join(err, failed); {
				case c == 0:
					duck.Values[int64](columns[0])[rows] = int64(n)
				case c <= len(verdicts):
					columns[c].SetText(rows, strconv.FormatUint(n, 10))
				case err == nil:
					text = slices.Grow(text[:0], int(n))[:n]
					_, err = io.ReadFull(from, text)
					columns[c].SetText(rows, string(text))
				}
			}
		}
		d.rows -= rows
		return rows, err
	})
	return calls.Explain(db.Exec(ctx, duck.CopyToParquet("SELECT "+strings.Join(list, ", ")+" FROM "+table, path, duck.Bulk)))
}

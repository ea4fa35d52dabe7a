// Package shared_test holds the packages under shared/ to the floors of docs/architecture.md.
package shared_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const shared = "github.com/assaydata/assay/shared/"

// floors lists the packages from the ground up. Each may import only those that come before it.
var floors = [][]string{
	{"value", "token", "schedule", "entity", "rule", "run", "load", "clean", "access"},
	{"store", "duck", "keys", "delta", "source", "details", "script", "check", "project"},
	{"engine", "profile", "notify", "pipeline", "quality", "assistant"},
	{"service"},
	{"report", "api", "site", "local", "cloud", "client", "cli", "scenario"},
}

// within reports whether a path is one of some packages, or is under one.
func within(path string, packages ...string) bool {
	return slices.ContainsFunc(packages, func(p string) bool { return strings.HasPrefix(path+"/", p+"/") })
}

// place returns a package's place in the order of the floors, or -1. A subpackage has that of its parent.
func place(name string) int {
	return slices.IndexFunc(slices.Concat(floors...), func(listed string) bool { return within(name, listed) })
}

// objection says why a package under shared/ may not have an import, or returns "".
func objection(name, imported string) string {
	other, ours := strings.CutPrefix(imported, shared)
	switch {
	case ours && (place(other) < 0 || place(other) > place(name)):
		return "it is not on a lower floor, nor to the left on the same one"
	case !ours && within(imported, "github.com/assaydata/assay/cmd", "github.com/assaydata/assay/functions", "github.com/assaydata/assay/infra"):
		return "it only wires shared/ together"
	case within(name, floors[0]...) && (imported == "net" || within(imported, "os", "syscall", "io/ioutil", "net/http", "database/sql")):
		return "the first floor does no I/O"
	case strings.Contains(imported, "duckdb") && !within(name, "duck"):
		return "only duck imports DuckDB"
	}
	return ""
}

func TestPackagesKeepToTheirFloors(t *testing.T) {
	met := map[string]bool{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			return fs.SkipDir
		} else if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		name := filepath.ToSlash(filepath.Dir(path))
		if place(name) < 0 {
			return fmt.Errorf("shared/%s is on no floor: add it to this test, and to docs/architecture.md", name)
		}
		met[name] = true
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); objection(name, imported) != "" {
				t.Errorf("shared/%s may not import %s: %s", path, imported, objection(name, imported))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Concat(floors...) {
		if !met[name] {
			t.Errorf("shared/%s is on a floor, but has no code", name)
		}
	}
}

func TestWhatTheFloorsForbid(t *testing.T) {
	for _, c := range []struct {
		name, imported string
		allowed        bool
	}{
		{"engine", shared + "check", true},
		{"check", shared + "engine", false},
		{"check", shared + "source/postgres", true},
		{"source/postgres", shared + "check", false},
		{"source", shared + "source/xlsx", true},
		{"cli", shared + "utils", false},
		{"token", "net/mail", true},
		{"rule", "os", false},
		{"run", "database/sql/driver", false},
		{"duck", "github.com/duckdb/duckdb-go-bindings", true},
		{"engine", "github.com/duckdb/duckdb-go/v2", false},
	} {
		if why := objection(c.name, c.imported); (why == "") != c.allowed {
			t.Errorf("%s importing %s: the objection is %q", c.name, c.imported, why)
		}
	}
}

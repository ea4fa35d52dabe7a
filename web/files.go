//go:build !webdev

package web

import (
	"embed"
	"io/fs"
)

//go:embed dist
var built embed.FS

// Files returns index.html and what it loads.
func Files() fs.FS {
	files, _ := fs.Sub(built, "dist") // The name is valid.
	return files
}

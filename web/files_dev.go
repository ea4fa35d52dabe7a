//go:build webdev

package web

import (
	"io/fs"
	"os"
)

// Files returns the folder that ASSAY_WEB names, so that a change to the app needs no new binary.
func Files() fs.FS { return os.DirFS(os.Getenv("ASSAY_WEB")) }

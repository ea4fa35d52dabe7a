// Package web holds the browser app as it was last built, so that building Assay needs no Node.
package web

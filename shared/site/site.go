// Package site serves the web app in front of the API, in both homes.
package site

import (
	"bytes"
	"crypto/rand"
	"io/fs"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"github.com/assaydata/assay/shared/api"
)

// noncePlace stands in index.html where each answer has its own nonce.
const noncePlace = "ASSAY_NONCE"

// policy lets a page load only what this host serves. The nonce is for the styles that the app's libraries write.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-" + noncePlace + "'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// New returns a handler that passes on what is under /api, and answers any other address with the app, which has a view for it.
func New(files fs.FS, next http.Handler) http.Handler {
	app := gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		if name, isAsset := strings.CutPrefix(r.URL.Path, "/assets/"); isAsset {
			asset(w, r, files, "assets/"+name)
		} else {
			page(w, files)
		}
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch reads := r.Method == http.MethodGet || r.Method == http.MethodHead; {
		case r.URL.Path == api.SignInPath && strings.Contains(r.Header.Get("Accept"), "text/html"):
			// The app uses the code, so something that only looks at the link does not spend it. A fragment reaches no log.
			http.Redirect(w, r, "/#"+r.URL.Query().Encode(), http.StatusSeeOther)
		case !reads || strings.HasPrefix(r.URL.Path+"/", "/api/"):
			next.ServeHTTP(w, r)
		default:
			app.ServeHTTP(w, r)
		}
	})
}

// asset serves a file whose name has a digest of its content, and which therefore never changes.
func asset(w http.ResponseWriter, r *http.Request, files fs.FS, name string) {
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.ServeFileFS(w, r, files, name)
}

func page(w http.ResponseWriter, files fs.FS) {
	text, err := fs.ReadFile(files, "index.html")
	if err != nil {
		http.Error(w, "this build has no web app", http.StatusInternalServerError)
		return
	}
	nonce := rand.Text()
	w.Header().Set("Content-Security-Policy", strings.ReplaceAll(policy, noncePlace, nonce))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(bytes.ReplaceAll(text, []byte(noncePlace), []byte(nonce))) // The caller may have gone.
}

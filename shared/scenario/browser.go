package scenario

import (
	"io"
	"net/http"
	"regexp"
	"strings"
)

// browse does what the web app does and a program does not, on the loads that correct has left.
func (s *story) browse() {
	get := func(path string) (http.Header, string) {
		request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.viewer.URL+path, nil)
		answer, err := http.DefaultClient.Do(request)
		if err != nil {
			s.t.Fatal(err)
		}
		defer answer.Body.Close()
		body, err := io.ReadAll(answer.Body)
		if err != nil || answer.StatusCode != http.StatusOK {
			s.t.Fatalf("%s: %s %s %v", path, answer.Status, body, err)
		}
		return answer.Header, string(body)
	}
	header, page := get("/loads/places")
	script := regexp.MustCompile(`src="(/assets/[^"]+\.js)"`).FindStringSubmatch(page)
	if script == nil || header.Get("Content-Security-Policy") == "" {
		s.t.Fatalf("the page is %v %s", header, page)
	} else if header, code := get(script[1]); !strings.Contains(header.Get("Content-Type"), "javascript") || !strings.Contains(code, "/api/") {
		s.t.Fatalf("the script is %v %.200s", header, code)
	}
	if _, rows := get(s.viewer.Want(200, "POST /downloads", Object{"path": "/api/loads/places/staged/export"}).Text("path")); !strings.Contains(rows, ",1067,DE") {
		s.t.Fatalf("the download is %q", rows)
	}
	s.viewer.Get("/entities/orders/fields").Has("items.*.name", "[id amount note]")
	s.analyst.Want(201, "POST /drafts", Object{"template": "blank", "language": "javascript", "entity": "orders"})
}

package api

import (
	"context"
	"net/http"
	"net/url"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/service"
)

// Return names the address to which the OIDC provider sends a browser back.
type Return struct {
	Back string `json:"back" maxLength:"2000" doc:"It must be one of the client's redirect addresses at the provider."`
}

// ProviderSignIn is where a browser goes to sign in, and what it must keep until it is back.
type ProviderSignIn struct {
	Address  string `json:"address"`
	State    string `json:"state"`
	Verifier string `json:"verifier"`
}

// ProviderCode is what a browser has come back with.
type ProviderCode struct {
	Return
	Code     string `json:"code" maxLength:"4000"`
	Verifier string `json:"verifier" maxLength:"200"`
}

// ProviderToken is an OIDC token.
type ProviderToken struct {
	Token string `json:"token"`
}

// Download is a path on this host.
type Download struct {
	Path string `json:"path" pattern:"^/api/" maxLength:"4000"`
}

const downloadPath = "/api/auth/download"

// browser adds what a browser needs and a program does not.
func (s *server) browser() {
	const tag = "Access"
	handle(s, tag, route{pattern: "POST /auth/provider", id: "beginSignIn", role: anyone, summary: "Begin a browser's sign-in at the OIDC provider"},
		func(ctx context.Context, in *body[Return]) (*body[ProviderSignIn], error) {
			address, state, verifier, err := s.Auth.SignInAddress(ctx, in.Body.Back)
			return answer(ProviderSignIn{address, state, verifier}, err)
		})
	handle(s, tag, route{pattern: "POST /auth/token", id: "finishSignIn", role: anyone, summary: "Give the provider's code for a token"},
		func(ctx context.Context, in *body[ProviderCode]) (*body[ProviderToken], error) {
			token, err := s.Auth.Exchange(ctx, in.Body.Back, in.Body.Code, in.Body.Verifier)
			return answer(ProviderToken{token}, err)
		})
	handle(s, tag, route{pattern: "POST /downloads", id: "prepareDownload", role: access.Viewer,
		summary: "Get a path that gives what another does, without a token, once and within a minute"},
		func(ctx context.Context, in *body[Download]) (*body[Download], error) {
			if _, err := url.ParseRequestURI(in.Body.Path); err != nil {
				return nil, badField("path", "it is not a path")
			}
			secret, err := s.Auth.NewPass(ctx, in.Body.Path)
			return answer(Download{downloadPath + "?pass=" + secret}, err)
		})
	handle(s, tag, route{pattern: "GET /auth/download", id: "download", role: anyone, media: []string{"*/*"}, summary: "Use up such a path"}, s.download)
}

func (s *server) download(ctx context.Context, in *struct {
	Pass string `query:"pass" required:"true"`
}) (*huma.StreamResponse, error) {
	who, path, err := s.Auth.UsePass(ctx, in.Pass)
	if err != nil {
		return nil, err
	}
	wanted, err := http.NewRequestWithContext(service.As(ctx, who), http.MethodGet, path, nil)
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		r, w := humago.Unwrap(ctx)
		wanted.Host, wanted.Header, wanted.TLS = r.Host, r.Header, r.TLS
		s.mux.ServeHTTP(w, wanted)
	}}, err
}

package cloud

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/cloud/gateway"
	"github.com/assaydata/assay/shared/site"
	"github.com/assaydata/assay/web"
)

// API returns the api function. Unlike the others it keeps its files between invocations, so that the next page of some
// details needs no second download. The reader of details bounds them.
func (h *Home) API(version string) func(context.Context, events.APIGatewayV2HTTPRequest) (json.RawMessage, error) {
	handler := site.New(web.Files(), api.New(h.Service(), api.Options{Version: version, DecodedPaths: true}))
	// Lambda keeps /tmp when it replaces a process that has died.
	begin := sync.OnceValue(h.emptyFolder)
	return func(ctx context.Context, event events.APIGatewayV2HTTPRequest) (json.RawMessage, error) {
		if err := begin(); err != nil {
			return nil, err
		}
		ctx, cancel := endEarly(ctx, time.Second)
		defer cancel()
		return gateway.Serve(ctx, handler, event)
	}
}

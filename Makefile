VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

# $(call need,PROGRAMS) starts a recipe line: it finds or installs them, and puts them on that line's PATH.
need = PATH="$$(scripts/need $(1))" &&

# Settings for synth and deploy, such as CDK_ARGS='-c sourceBuckets=lake'. deploy takes the CDK command's other options too.
CDK_ARGS ?=

# Options for serve, such as SERVE_ARGS='--addr 127.0.0.1:9000'.
SERVE_ARGS ?=

# These tests watch the functions' calls, inject faults, or have a function reach this machine. Only the built-in emulator allows that.
NEED_PROXY = Service|Faults|Interruptions|Starts|Postgres|Memory|Gibibyte|LongKeys|OwnBytes|Relay

.PHONY: build build-lambdas demo serve web screenshots test test-go test-web test-aws test-localstack synth deploy lint clean

# test-aws and synth both write cdk.out/, and Go uses every core anyway.
.NOTPARALLEL:

build:
	@$(call need,go gcc) go build -ldflags '-s -w -X main.version=$(VERSION)' -o bin/assay ./cmd/assay

build-lambdas:
	@$(call need,go gcc) scripts/build-lambdas

# The example has planted faults, so only an ERROR fails the demo.
demo: build
	@$(call need,python) bin/assay check examples/shop --fail-on error

# The example is copied, so each start has the same history and examples/ stays as it is.
serve: build
	@rm -rf build/shop
	@$(call need,python) scripts/example-history build/shop && bin/assay serve build/shop --dev --log-level warn $(SERVE_ARGS)

web/node_modules: web/package-lock.json
	@$(call need,node) npm --prefix web ci --no-audit --no-fund --loglevel error && touch $@

# The types come from a binary, which must then be built again to have the new app in it.
web: build web/node_modules
	@$(call need,node) scripts/web
	@$(MAKE) --no-print-directory build

screenshots: build web/node_modules
	@$(call need,node python chromium) npm --prefix web run --silent screenshots

test: test-go test-web test-aws

test-web: build web/node_modules
	@$(call need,node) scripts/web --check
	@$(call need,node python chromium) scripts/without-aws npm --prefix web test --silent

test-go:
	@$(call need,go gcc postgres node python deltalake pandas) scripts/without-aws scripts/with-postgres go test ./...

# The tests create their resources from the template, in an emulator, or at AWS_ENDPOINT_URL if that is set.
test-aws: build-lambdas
	@$(call need,go node) scripts/without-aws go run ./infra -c name=Assay -c sourceBuckets=assay-test-sources -c tableBuckets=assay-test-tables
	@$(call need,go gcc postgres python deltalake) scripts/without-aws scripts/with-postgres go test -count=1 -timeout 20m -tags aws $(if $(AWS_ENDPOINT_URL),-skip '$(NEED_PROXY)') ./shared/cloud/...

test-localstack:
	@scripts/with-localstack make test-aws

synth: build-lambdas
	@$(call need,go node) scripts/without-aws go run ./infra $(CDK_ARGS)

deploy: build-lambdas
	scripts/cdk deploy $(CDK_ARGS)

lint: web/node_modules
	@$(call need,go gcc node golangci-lint shellcheck ruff mypy) scripts/lint

clean:
	rm -rf bin build cdk.out

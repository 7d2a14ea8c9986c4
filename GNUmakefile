.DEFAULT_GOAL := help

# Set on the command line, as in: make test CLI=tofu PKG=./internal/resources TESTARGS='-run Link'
PKG := ./...
TESTARGS :=
FUZZTIME := 30s
VERSION :=
ARGS :=
BINDIR :=
export CLI VERSION BINDIR

.PHONY: help build install install-program demo sandbox test testacc test-race test-smoke test-matrix test-live fuzz bench lint fmt docs docs-check

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
	@echo
	@echo "CLI chooses Terraform or OpenTofu: terraform, tofu, terraform@1.5.7, tofu@1.11.5 or a path."
	@echo "The default is the one on PATH. One that is missing is fetched into .tools."

build: ## Build the provider and the program threatintel into bin/
	go build -o bin/ . ./cmd/threatintel

install: ## Install the provider into ~/.terraform.d/plugins, and the program too (VERSION, BINDIR)
	@scripts/install.sh
	@scripts/install-program.sh

install-program: ## Install only the program threatintel, by default into ~/go/bin (BINDIR)
	@scripts/install-program.sh

demo: ## Apply examples/demo against the sandbox (CLI)
	@scripts/demo.sh

sandbox: ## Run the sandbox, to try your own HCL with no account (ARGS=-help lists its switches)
	@scripts/sandbox.sh $(ARGS)

test: ## Run the unit and acceptance tests (CLI, PKG, TESTARGS)
	@scripts/test.sh $(PKG) $(TESTARGS)

testacc: ## Run the acceptance tests alone (CLI, PKG, TESTARGS)
	@scripts/test.sh $(PKG) -run '^TestAcc[A-Z]' $(TESTARGS)

test-race: ## Run the unit tests and the acceptance tests of concurrency with the race detector (CLI)
	@scripts/test.sh ./... -race -short -skip '^TestAcc[A-Z]'
	@scripts/test.sh ./internal/datasources ./internal/resources -race -run '^TestAcc.*(Concurren|Serialised|Share)'

test-smoke: ## Apply every resource's example, call the functions, and open released state (CLI)
	@scripts/test.sh ./examples -run '^TestAccExamples$$/^(demo|resources|ephemeral-resources|functions)$$'
	@scripts/test.sh ./internal/functions
	@scripts/test.sh ./internal/provider -run '^TestAccStateOfVersion'

test-matrix: ## Run everything on each supported CLI, on the newest with the race detector
	@$(MAKE) --no-print-directory test CLI="$$(scripts/tool.sh terraform)" TESTARGS=-race
	@$(MAKE) --no-print-directory testacc CLI=terraform@1.5.7
	@$(MAKE) --no-print-directory testacc CLI="$$(scripts/tool.sh tofu)"

test-live: ## Check the assumptions against the account or TAXII 2 server in the THREATINTEL_* variables
	@go build -o bin/ ./cmd/livecheck
	@bin/livecheck $(ARGS)

fuzz: ## Run each fuzz target (FUZZTIME, PKG)
	@scripts/fuzz.sh $(FUZZTIME) $(PKG)

bench: ## Time whole runs beside the generic providers (CLI, ARGS=-help lists its flags)
	@scripts/bench.sh $(ARGS)

lint: ## Check the code, examples, scripts, workflows and release configuration
	@scripts/lint.sh

fmt: ## Format the code and the examples
	@scripts/fmt.sh

docs: ## Generate docs/ from templates/ and examples/
	@scripts/docs.sh

docs-check: ## Fail if docs/ is out of date
	@scripts/docs.sh check

.DEFAULT_GOAL := help

# Set on the command line, as in: make test CLI=tofu PKG=./internal/resources TESTARGS='-run Link'
PKG := ./...
TESTARGS :=
FUZZTIME := 30s
VERSION :=
ARGS :=
export CLI VERSION

.PHONY: help build install demo sandbox test testacc test-live fuzz bench lint fmt docs docs-check

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-11s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
	@echo
	@echo "CLI chooses Terraform or OpenTofu: terraform, tofu, terraform@1.5.7, tofu@1.11.5 or a path."
	@echo "The default is the one on PATH. One that is missing is fetched into .tools."

build: ## Build the provider into bin/
	go build -o bin/ .

install: ## Install the provider into ~/.terraform.d/plugins (VERSION)
	@scripts/install.sh

demo: ## Apply examples/demo against the sandbox (CLI)
	@scripts/demo.sh

sandbox: ## Run the sandbox, to try your own HCL with no account (ARGS=-help lists its switches)
	@scripts/sandbox.sh $(ARGS)

test: ## Run the unit and acceptance tests (CLI, PKG, TESTARGS)
	@scripts/test.sh $(PKG) $(TESTARGS)

testacc: ## Run the acceptance tests alone (CLI, PKG, TESTARGS)
	@scripts/test.sh $(PKG) -run '^TestAcc' $(TESTARGS)

test-live: ## Check the assumptions against the account in the THREATINTEL_* variables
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

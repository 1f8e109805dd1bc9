# build, test, fuzz, demo and install need only Go. The other targets install their programs from
# conda-forge into TOOLS.
TOOLS ?= .tools
override TOOLS := $(if $(filter /%,$(TOOLS)),,$(CURDIR)/)$(TOOLS)
PLUGIN_DIR := $(or $(TFLINT_PLUGIN_DIR),$(HOME)/.tflint.d/plugins)
# The generator of the schema table is a Go module of its own, which no install builds.
GENERATOR := sorter/internal/schema/generate

TERRAFORM := terraform=1.15.5
PROVIDERS := aws=6.46.0 azuread=3.8.0 azurerm=4.74.0 cloudinit=2.4.0 google=7.33.0 helm=3.1.2 \
	kubernetes=3.1.0 oci=8.3.0 openstack=1.31.0 random=3.9.0 tls=4.3.0
# These give nesting only: older majors, and npm's bindings of other providers and of two more majors.
OLD_PROVIDERS := aws=4.67.0 aws=5.100.0 azurerm=2.99.0 google=4.84.0 google=5.42.0 google=6.49.2
BINDINGS := $(addprefix cdktn/provider-,databricks@18.7.0 datadog@15.0.0) $(addprefix cdktf/provider-, \
	azurerm@12.27.0 azurestack@9.0.1 cloudflare@11.30.0 cloudflare@13.9.1 consul@10.1.2 digitalocean@13.14.1 \
	dnsimple@10.1.1 docker@12.0.3 github@15.3.1 gitlab@15.6.2 google-beta@16.12.1 hcp@10.5.1 launchdarkly@5.1.1 \
	mongodbatlas@8.6.2 newrelic@13.12.2 nomad@10.0.3 okta@14.1.1 opentelekomcloud@12.0.16 pagerduty@14.3.9 \
	postgresql@12.1.1 snowflake@15.9.1 spotinst@14.11.1 tfe@12.5.1 vault@15.6.1 vsphere@11.2.1)

PACKAGES_e2e := $(TERRAFORM) opentofu=1.11.5 tflint=0.62.1 pre-commit=4.7.0 nvim=0.12.2 goreleaser=2.11.2 \
	$(addprefix terraform-provider-,$(filter google=%,$(PROVIDERS)))
PACKAGES_terragrunt := terragrunt=1.0.6
PACKAGES_helix := helix=25.07.1
PACKAGES_lint := golangci-lint=2.12.2
PACKAGES_schema := $(addprefix terraform-provider-,$(PROVIDERS))
# One prefix cannot hold two versions of a package.
$(foreach p,$(OLD_PROVIDERS),$(eval PACKAGES_$(subst =,-,$p) := terraform-provider-$p))
SCHEMA_SETS := schema $(subst =,-,$(OLD_PROVIDERS))

# $(call with,SET) prefixes a command that runs the programs of PACKAGES_SET.
with = PATH="$(TOOLS)/$1/bin:$$PATH" TF_CLI_CONFIG_FILE="$(TOOLS)/$1/terraformrc" CHECKPOINT_DISABLE=1

.PHONY: build test demo install e2e property fuzz bench lint schema schema-tools tools

build:
	go build -o bin/ . ./cmd/unordered-fix

test:
	go test ./...
	go -C $(GENERATOR) test ./...

# Exit status 1 only says that there are findings.
demo: build
	bin/unordered-fix docs/example || [ $$? -eq 1 ]
	bin/unordered-fix -d docs/example || [ $$? -eq 1 ]

install:
	go build -o "$(PLUGIN_DIR)/" .
	go install ./cmd/unordered-fix

# conda-forge has no TFLint that knows `ignorable` yet.
NEWEST_TFLINT := v0.64.0
NEWEST_TFLINT_DIR := $(TOOLS)/tflint-$(NEWEST_TFLINT)

$(NEWEST_TFLINT_DIR)/tflint:
	GOBIN="$(NEWEST_TFLINT_DIR)" go install github.com/terraform-linters/tflint@$(NEWEST_TFLINT)

e2e: tools-e2e tools-helix tools-terragrunt $(NEWEST_TFLINT_DIR)/tflint
	export PATH="$(TOOLS)/helix/bin:$(TOOLS)/terragrunt/bin:$$PATH" NEWEST_TFLINT="$(NEWEST_TFLINT_DIR)"; \
	$(call with,e2e) go test -tags e2e -count=1 -timeout 60m ./sorter/e2e/...

MODULES ?= 100000
REPLAYED ?= 500
FUZZTIME ?= 2m

# The modules are shared among six modes. Their heap is so small that collecting it as often as usual
# would take a third of the time.
property: tools-e2e
	GOGC=1000 go test ./sorter -v -count=1 -timeout 4h -run TestLawOnSamples \
		-rapid.seed=0 -rapid.checks=$$((($(MODULES) + 5) / 6))
	$(call with,e2e) go test -tags e2e ./sorter/e2e -count=1 -timeout 4h \
		-run 'TestReplay|TestReferee' -replay.count=$(REPLAYED)

# By default Go spends up to a minute on shrinking each new input, and tries no other meanwhile.
fuzzing = -fuzztime $(FUZZTIME) -fuzzminimizetime 10x

fuzz:
	go test ./sorter -run '^$$' -fuzz '^FuzzCheck$$' $(fuzzing)
	go test ./sorter -run '^$$' -fuzz '^FuzzFix$$' $(fuzzing)
	go test ./sorter/internal/plan -run '^$$' -fuzz '^FuzzPlan$$' $(fuzzing)
	go test ./sorter/internal/source -run '^$$' -fuzz '^FuzzSkim$$' $(fuzzing)

BENCH ?= .
RUNS ?= 5

bench: tools-e2e
	$(call with,e2e) go test -tags e2e ./sorter/e2e -run '^$$' -bench '$(BENCH)' \
		-benchtime $(RUNS)x -timeout 2h -corpus "$(abspath $(CORPUS))"

lint: tools-lint
	go vet -tags e2e ./...
	"$(TOOLS)/lint/bin/golangci-lint" run ./...
	go -C $(GENERATOR) vet ./...
	cd $(GENERATOR) && "$(TOOLS)/lint/bin/golangci-lint" run ./...

# $(call archive,BINDING) is the file that `npm pack` saves.
archive = $(TOOLS)/bindings/$(subst @,-,$(subst /,-,$1)).tgz

schema-tools: $(addprefix tools-,$(SCHEMA_SETS))
	@mkdir -p "$(TOOLS)/bindings"
	@$(foreach b,$(BINDINGS),{ [ -f "$(call archive,$b)" ] || \
		npm pack --silent --ignore-scripts --pack-destination "$(TOOLS)/bindings" @$b; } &&) true
	go -C $(GENERATOR) build -o "$(TOOLS)/generate" .

# The providers run in a network namespace that has only loopback.
schema: schema-tools
	@unshare --net --map-root-user sh -c 'ip link set lo up && exec "$$@"' - \
		"$(TOOLS)/generate" $(if $(CACHE),-cache "$(CACHE)") sorter/internal/schema/table.txt \
		$(foreach s,$(SCHEMA_SETS),"$(TOOLS)/$s") $(foreach b,$(BINDINGS),"$(call archive,$b)")

tools: tools-e2e tools-helix tools-terragrunt tools-lint $(NEWEST_TFLINT_DIR)/tflint

# The list of packages is saved last, so that an interrupted or outdated install is redone.
tools-%:
	@set -e; prefix="$(TOOLS)/$*"; \
	if echo "$(PACKAGES_$*)" | cmp -s - "$$prefix/packages"; then exit; fi; \
	if ! command -v micromamba >/dev/null; then \
		echo "micromamba is not on PATH: install it, to get $(PACKAGES_$*) from conda-forge" >&2; exit 1; \
	fi; \
	echo "Installing $(PACKAGES_$*) into $$prefix"; \
	micromamba create --yes --quiet --prefix "$$prefix" --override-channels --channel conda-forge $(PACKAGES_$*); \
	printf 'provider_installation {\n  filesystem_mirror { path = "%s" }\n}\n' "$$prefix/plugins" \
		>"$$prefix/terraformrc"; \
	echo "$(PACKAGES_$*)" >"$$prefix/packages"

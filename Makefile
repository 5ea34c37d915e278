# Real data comes from SENTBENCH_MIRROR where there is one, and is downloaded otherwise.
SENTBENCH_MIRROR ?= $(abspath $(wildcard ../shared/data))
export SENTBENCH_MIRROR
# Property tests draw the same cases each time.
export RAPID_SEED ?= 1

SENTBENCH := bin/sentbench
PAPER_PROFILE = $(or $(PROFILE),$(if $(wildcard $(SENTBENCH_MIRROR)/wiki-50m),sample,standard))
GATE_PROFILE = $(or $(PROFILE),ci)
PEERS ?= results/bench/peers
GOLANGCI_LINT ?= golangci-lint
VERSION ?= $(shell git describe --tags --always --dirty)

.PHONY: build reproduce reproduce-extended figures check baseline check-report test test-race test-noasm \
	test-arm64 test-slow test-mutations test-crash test-slurm fuzz lint generate bench dist

build:
	go build $(if $(TAGS),-tags $(TAGS)) -o $(SENTBENCH) ./cmd/sentbench

reproduce: build
	$(SENTBENCH) run --profile $(PAPER_PROFILE) $(ARGS)

reproduce-extended: build
	$(SENTBENCH) run transfer transfer-extended --profile $(PAPER_PROFILE) --out results/$(PAPER_PROFILE)-extended $(ARGS)

figures: build
	$(SENTBENCH) report results/$(PAPER_PROFILE)

check baseline: build
	$(SENTBENCH) run --profile $(GATE_PROFILE) --out results/$(GATE_PROFILE) $(ARGS) > /dev/null
	$(SENTBENCH) check results/$(GATE_PROFILE) --baseline configs/baselines/$(GATE_PROFILE).csv \
		$(if $(filter baseline,$@),--update,--junit results/$(GATE_PROFILE)-check.xml --markdown results/$(GATE_PROFILE)-check.md)

# Needs Chromium, pdflatex and poppler.
check-report:
	scripts/check-report.sh results/$(PAPER_PROFILE)

test:
	go test ./...

# The packages that start goroutines of their own; the race detector needs a C compiler.
test-race:
	SENTBENCH_MIRROR= go test -race -short ./harness ./internal/parallel ./internal/pipeline ./internal/svd ./internal/unpack \
		./datasets/corpus ./datasets/subword ./datasets/tokenise ./experiments/retrieval ./wordvec/... ./stats/logreg ./sentvec

test-noasm:
	SENTBENCH_MIRROR= go test -tags noasm -short ./internal/kernel ./internal/svd ./wordvec/... ./sentvec/... ./stats/...

# Needs qemu-user.
test-arm64:
	GOARCH=arm64 go test -exec qemu-aarch64 ./internal/kernel

# The comparisons with SciPy and Stanford's GloVe, which train on 17 million tokens of the mirror.
test-slow:
	@test -d "$(SENTBENCH_MIRROR)/wiki-50m" || { echo "test-slow needs a SENTBENCH_MIRROR that holds wiki-50m"; exit 1; }
	SENTBENCH_SLOW=1 go test ./wordvec/... -run 'SciPy|Stanford' -timeout 2h -v

# Edits a copy of the source one line at a time, and checks that the cache never hides the effect.
# MUTATIONS=0 makes one in each package, and at least 40.
MUTATIONS ?= 0
SEED ?= 1
test-mutations:
	go test -C tools ./mutate -count 1 -timeout 0 -v -mutations $(MUTATIONS) -seed $(SEED)

test-crash: build
	scripts/crash-test.sh $(GATE_PROFILE)

# Needs slurm-wlm and munge, and root.
test-slurm: build
	scripts/slurm-test.sh $(or $(PROFILE),$(if $(SENTBENCH_MIRROR),ci,demo))

# By default, shrinking each new input would take most of that time.
FUZZTIME ?= 10m
fuzz:
	go test -list '^Fuzz' ./... | awk '/^Fuzz/ { names[++n] = $$1 } /^ok/ { while (n) print $$2, names[n--] }' | \
		while read -r package name; do go test $$package -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit; done

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	$(GOLANGCI_LINT) run ./...
	cd tools && $(GOLANGCI_LINT) run ./...

generate:
	go run -C tools ./kernels -out ../internal/kernel/simd_amd64.s

$(PEERS)/bin/python:
	micromamba create -y -q -p $(abspath $(PEERS)) -c conda-forge fasttext gensim scikit-learn tokenizers zstd

# Needs the mirror, micromamba and GNU time. STAGES picks some of the stages; an unknown name lists them.
bench: build $(PEERS)/bin/python
	go build -o bin/stage ./bench/stage
	PATH="$(abspath $(PEERS))/bin:$$PATH" python bench/compare.py $(STAGES)
	$(if $(STAGES),,go run ./bench/limits)

dist:
	scripts/dist.sh $(VERSION)

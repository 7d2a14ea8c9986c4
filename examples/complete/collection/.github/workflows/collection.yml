# Checks the files and plans on a pull request, and applies that very plan on merge.
name: Collection

on:
  pull_request:
    branches: [main]
  push:
    branches: [main]
  workflow_dispatch: # Plans again, for a merge that has no usable plan.

permissions:
  contents: read
  actions: read

# Applies take turns, and nothing is cancelled halfway through a write.
concurrency:
  group: collection-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: false

jobs:
  # This needs no secret, so forks are checked too.
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      # A fork's run may not be given the repository's variables. If you take forks, write these two out here.
      PROVIDER_REPOSITORY: ${{ vars.PROVIDER_REPOSITORY }}
      PROVIDER_REF: ${{ vars.PROVIDER_REF }}
    steps:
      - name: Require the provider's source
        run: ': "${PROVIDER_REPOSITORY:?}" "${PROVIDER_REF:?}"'
      - uses: actions/checkout@v7
        with:
          repository: ${{ env.PROVIDER_REPOSITORY }}
          ref: ${{ env.PROVIDER_REF }}
          path: provider
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: provider/go.mod
          cache-dependency-path: provider/go.sum
      - name: Install threatintel
        run: |
          make -C provider install-program BINDIR="$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

      - uses: actions/checkout@v7
        with:
          path: change
          fetch-depth: 2 # The merge's first parent is the base branch.
          persist-credentials: false
      - name: Check the files
        working-directory: change
        shell: bash
        run: |
          review=$RUNNER_TEMP/review.txt
          status=0
          # Every file must be usable. The review shows only those that the pull request adds or changes.
          threatintel check intel >/dev/null 2>"$review" || status=$?
          git diff -z --name-only --no-renames --diff-filter=d HEAD^ HEAD -- intel >"$RUNNER_TEMP/changed"
          mapfile -d '' changed < <(grep -zviE '(^|/)(\.|readme|licen[cs]e(\.|$))' "$RUNNER_TEMP/changed")
          if [ "$status" = 0 ] && [ "${#changed[@]}" -gt 0 ]; then
            threatintel check -review-limit 2000 -- "${changed[@]}" >"$review" 2>&1 || status=$?
          fi
          # Indented lines are plain text in Markdown, whatever a file says. In the log, a line could be taken for a command.
          { printf '## Indicator files\n\n'; head -c 500000 "$review" | sed 's/^/    /'; } >>"$GITHUB_STEP_SUMMARY"
          echo "The review is in this job's summary."
          exit "$status"

  terraform:
    # A fork gets no secrets, and its code must never run with them.
    if: github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      TF_IN_AUTOMATION: "1"
      TF_INPUT: "0"
      TF_VAR_collection_id: ${{ vars.COLLECTION_ID }}
      THREATINTEL_BASE_URL: ${{ vars.THREATINTEL_BASE_URL }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      # A saved plan needs the same build of the provider, so PROVIDER_REF is a tag or a commit.
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.PROVIDER_REPOSITORY }}
          ref: ${{ vars.PROVIDER_REF }}
          path: .provider
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: .provider/go.mod
          cache-dependency-path: .provider/go.sum
      - run: make -C .provider install

      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_version: 1.15.5
          terraform_wrapper: false
      - name: Init
        run: |
          terraform init
          if [ ! -f .terraform/terraform.tfstate ]; then
            echo "::error::Add a backend to versions.tf. Without one, each run forgets what was sent."
            exit 1
          fi
          # Named after the files it was made from, a plan is found only by a merge with the same files.
          echo "PLAN=plan-$(git rev-parse 'HEAD^{tree}')" >>"$GITHUB_ENV"

      - name: Plan
        if: github.event_name != 'push'
        env:
          THREATINTEL_API_KEY: ${{ secrets.THREATINTEL_API_KEY }}
          THREATINTEL_API_PASSWORD: ${{ secrets.THREATINTEL_API_PASSWORD }}
          PLAN_PASSPHRASE: ${{ secrets.PLAN_PASSPHRASE }}
        shell: bash # for pipefail
        run: |
          terraform plan -no-color -lock-timeout=10m -out=tfplan | tee plan.txt
          head -c 500000 plan.txt | tr -d '\r' | sed 's/^/    /' >>"$GITHUB_STEP_SUMMARY"
          # A plan holds the state in clear, and every reader of the repository can download an artifact.
          gpg --batch --symmetric --passphrase-fd 0 --output tfplan.gpg tfplan <<<"${PLAN_PASSPHRASE:?}"
      - uses: actions/upload-artifact@v7
        if: github.event_name != 'push'
        with:
          name: ${{ env.PLAN }}
          path: tfplan.gpg
          retention-days: 14
          overwrite: true

      - name: Fetch the reviewed plan
        if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
          PLAN_PASSPHRASE: ${{ secrets.PLAN_PASSPHRASE }}
        run: |
          run_id=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=$PLAN" --jq '.artifacts
            | map(select((.expired | not) and .workflow_run.head_repository_id == .workflow_run.repository_id))
            | max_by(.created_at) | .workflow_run.id // empty')
          if [ -z "$run_id" ]; then
            echo "::error::No plan matches this merge. Run the workflow by hand on main, read its plan, then re-run this job."
            exit 1
          fi
          gh run download "$run_id" --repo "$GITHUB_REPOSITORY" --name "$PLAN"
          gpg --batch --decrypt --passphrase-fd 0 --output tfplan tfplan.gpg <<<"${PLAN_PASSPHRASE:?}"
      - name: Apply
        if: github.event_name == 'push'
        env:
          THREATINTEL_API_KEY: ${{ secrets.THREATINTEL_API_KEY }}
          THREATINTEL_API_PASSWORD: ${{ secrets.THREATINTEL_API_PASSWORD }}
        run: terraform apply -no-color -lock-timeout=10m tfplan

# A check on each push, and each night a campaign that goes on from the last one.
# Set the repository variable TENURE_URL to the git URL of your copy of Tenure.
name: Tenure
on:
  push:
  pull_request:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:
permissions:
  contents: read

jobs:
  tenure:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      NIGHTLY: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    steps:
      - uses: actions/checkout@v4

      - name: Install packages, and fetch Tenure
        id: fetch
        env:
          TENURE_URL: ${{ vars.TENURE_URL }}
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends clang cmake libclang-rt-dev libcli11-dev \
            libfmt-dev librapidcheck-dev ninja-build nlohmann-json3-dev
          git clone --depth 1 "${TENURE_URL:?set this repository variable}" "$RUNNER_TEMP/tenure"
          echo "commit=$(git -C "$RUNNER_TEMP/tenure" rev-parse HEAD)" >> "$GITHUB_OUTPUT"
          echo "$HOME/tenure/bin" >> "$GITHUB_PATH"
      - uses: actions/cache/restore@v4
        id: installed
        with:
          path: ~/tenure
          key: tenure-ubuntu-24.04-${{ steps.fetch.outputs.commit }}
      - name: Build Tenure
        if: steps.installed.outputs.cache-hit != 'true'
        run: |
          cd "$RUNNER_TEMP/tenure"
          cmake --preset default -DTENURE_TESTS=OFF
          cmake --build build
          cmake --install build --prefix "$HOME/tenure"
      - uses: actions/cache/save@v4
        if: steps.installed.outputs.cache-hit != 'true'
        with:
          path: ~/tenure
          key: ${{ steps.installed.outputs.cache-primary-key }}

      - name: Build the collector
        run: |
          cmake -B build -DCMAKE_PREFIX_PATH="$HOME/tenure"
          cmake --build build

      - name: Check
        if: env.NIGHTLY != 'true'
        run: |
          ctest --test-dir build --output-on-failure
          tenure check --subject build/libmine.so --time 1m --jobs "$(nproc)" --junit tenure.xml

      # A cache cannot be replaced, so each night saves a new one and starts from the newest.
      # Nobody can edit one, so it holds only inputs, and no list of findings.
      - uses: actions/cache/restore@v4
        id: cached
        if: env.NIGHTLY == 'true'
        with:
          path: inputs
          key: inputs-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: inputs-
      - name: Fuzz
        if: env.NIGHTLY == 'true'
        run: |
          if compgen -G 'inputs/*' >/dev/null; then
            tenure fuzz --subject build/libmine.so --dir campaign --merge inputs || [ $? = 1 ]
            rm -r inputs
          fi
          tenure fuzz --subject build/libmine.so --dir campaign --time 1h --jobs "$(nproc)"
      # The next night runs them again, and is red only if one fails again.
      - name: Keep the corpus, and all that has failed
        if: always() && steps.cached.outcome == 'success'
        run: |
          shopt -s nullglob
          mkdir -p inputs
          for file in campaign/{corpus/*,findings/*.gc,inbox/*,held/*/*}; do cp "$file" inputs; done
      - uses: actions/cache/save@v4
        if: always() && steps.cached.outcome == 'success'
        with:
          path: inputs
          key: ${{ steps.cached.outputs.cache-primary-key }}

      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: counterexamples
          include-hidden-files: true
          path: |
            counterexamples
            build/counterexamples
            campaign/findings
            campaign/inbox
            tenure.xml

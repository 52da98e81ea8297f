# Save as .github/workflows/keeptime.yaml in the repository that holds keeptime.yaml.
# Set the repository's variable KEEPTIME_GIT_URL to the address from which you cloned Keeptime.
name: keeptime
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version: "1.26", cache: false}
      - name: Install Keeptime
        env: {URL: "${{ vars.KEEPTIME_GIT_URL }}"}
        run: |
          git clone "$URL" "$RUNNER_TEMP/keeptime"
          make -C "$RUNNER_TEMP/keeptime" install
          echo "$HOME/.local/bin" >>"$GITHUB_PATH"
      - run: reconcile validate --workspace . --strict --annotations

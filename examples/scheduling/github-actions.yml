# Save as .github/workflows/skillsift.yml, and set the variable SKILLSIFT_SOURCE to a pinned pip requirement
# for skillsift, such as git+URL@COMMIT.
name: Watch skills
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency: skillsift
jobs:
  watch:
    runs-on: ubuntu-latest
    env:
      SKILLSIFT_HOME: .skillsift
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: .skillsift
          key: skillsift-${{ github.run_id }}
          restore-keys: skillsift-
      - name: Install
        env:
          SOURCE: ${{ vars.SKILLSIFT_SOURCE }}
        run: pipx install "$SOURCE"
      - name: Vet
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: skillsift batch watchlist.toml --format markdown --fail-on change >> "$GITHUB_STEP_SUMMARY"
      # A change fails the job, and the store must be saved then too, or the change is reported every night.
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: .skillsift
          key: skillsift-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: skillsift-reports
          path: skillsift-reports

# Runs the bot every hour. Save this as .github/workflows/wikibot.yml in a private repository that also holds
# the wheel named below, and your wikibot.toml if you have one. See docs/hosting.md.
name: wikibot

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: wikibot

env:
  WHEEL: wikibot-2.0.0-py3-none-any.whl
  WIKIBOT_CACHE_DIR: .wikibot-cache

jobs:
  run:
    runs-on: ubuntu-24.04
    # Two minutes an hour stay under the 2,000 that are free each month. A run by hand may take longer.
    timeout-minutes: ${{ github.event_name == 'schedule' && 2 || 120 }}
    steps:
      - uses: actions/checkout@v5

      - id: program
        uses: actions/cache@v5
        with:
          path: .venv
          key: program-ubuntu-24.04-${{ hashFiles('*.whl') }}

      - name: Install
        if: steps.program.outputs.cache-hit != 'true'
        run: |
          python3 -m venv .venv
          .venv/bin/pip install --quiet "./$WHEEL"

      - uses: actions/cache/restore@v5
        with:
          path: .wikibot-cache
          key: pages-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: pages-

      # Only the last line is logged, which counts the edits. The next run finishes what one has no time for.
      - name: Run
        shell: bash
        run: timeout "$SECONDS_ALLOWED" .venv/bin/wikibot run --apply | tail -n 1
        env:
          SECONDS_ALLOWED: ${{ github.event_name == 'schedule' && 90 || 7000 }}
          WIKIBOT_WIKI: ${{ secrets.WIKIBOT_WIKI }}
          WIKIBOT_USERNAME: ${{ secrets.WIKIBOT_USERNAME }}
          WIKIBOT_PASSWORD: ${{ secrets.WIKIBOT_PASSWORD }}
          WIKIBOT_ALERTS: ${{ secrets.WIKIBOT_ALERTS }}
          WIKIBOT_NEWS: ${{ secrets.WIKIBOT_NEWS }}
          WIKIBOT_PING: ${{ secrets.WIKIBOT_PING }}

      - uses: actions/cache/save@v5
        if: always()
        with:
          path: .wikibot-cache
          key: pages-${{ github.run_id }}-${{ github.run_attempt }}

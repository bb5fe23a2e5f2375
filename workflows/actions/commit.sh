#!/usr/bin/env bash
# Commits the verified tree to the run's branch. The engine adds trailers for the run and its receipts.
. "$DF_GATES/gate-lib.sh" strict

subject=$(field task.title)

engine land "${subject:-$(field run.title)}

$(field earlier.briefing.body)"
pass

#!/usr/bin/env bash
# The builder's next attempt starts from the run's branch as it is now.
# outcomes: conflict
. "$DF_GATES/gate-lib.sh" strict

# While a merge is on trial, the change.* facts describe it and not the builder's work.
if known merge.conflicts || ! is change.fork "$(field run.commit)"; then
  refuse "The work still starts from an older commit." "it moved onto the run's branch." \
    "have the step's action ask for \"engine rebase\"."
fi
outcome conflict

#!/usr/bin/env bash
# The builder's next attempt starts from the run's branch as it is now.
# outcomes: conflict
. "$DF_GATES/gate-lib.sh"

is change.fork "$(field run.commit)" ||
  refuse "The work still starts from an older commit." "it moved onto the run's branch." \
    "have the step's action ask for \"engine rebase\"."
outcome conflict

#!/usr/bin/env bash
# The operator sees a plan before it is built, unless they wrote it or the line is dark.
# outcomes: ask build
. "$DF_GATES/gate-lib.sh" strict

if is run.autonomy dark || is earlier.tasks.author operator; then outcome build; fi
outcome ask

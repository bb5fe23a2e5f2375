#!/usr/bin/env bash
# The operator decides about the audit. On a dark line, the task's flag does.
# outcomes: ask audit land
. "$DF_GATES/gate-lib.sh" strict

is run.autonomy dark || outcome ask
! flagged audit || outcome audit
outcome land

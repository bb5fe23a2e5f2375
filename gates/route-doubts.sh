#!/usr/bin/env bash
# A change that is green only on its own terms goes to the operator, on a line with no Auditor.
# outcomes: ask land
. "$DF_GATES/gate-lib.sh" strict

! present change.doubts || outcome ask "$(rows change.doubts)"
outcome land

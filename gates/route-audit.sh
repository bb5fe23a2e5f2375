#!/usr/bin/env bash
# The operator decides about the audit, and is told what bears on that. On a dark line, the task's flag decides.
# outcomes: ask audit land
. "$DF_GATES/gate-lib.sh" strict

if is run.autonomy dark; then
  if flagged audit || is earlier.audit.verdict REJECTED; then outcome audit; fi
  outcome land
fi

! flagged audit || outcome ask "It is flagged [audit], so approving it also sends it to the Auditor."
! is earlier.audit.verdict REJECTED ||
  outcome ask "The Auditor REJECTED this task and has not seen it since. Approving it overrules that, on the record."
outcome ask

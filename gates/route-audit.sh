#!/usr/bin/env bash
# The operator decides about the audit, and is told what bears on that. On a dark line, the task's flag and the evidence decide.
# outcomes: ask audit land
. "$DF_GATES/gate-lib.sh" strict

if is run.autonomy dark; then
  if flagged audit || present change.doubts || is earlier.audit.verdict REJECTED; then outcome audit "$(rows change.doubts)"; fi
  outcome land
fi

bears_on_it() {
  rows change.doubts
  if flagged audit; then
    echo "It is flagged [audit], so approving it also sends it to the Auditor."
  elif is earlier.audit.verdict REJECTED; then
    echo "The Auditor REJECTED this task and has not seen it since. Approving it overrules that, on the record."
  fi
}
outcome ask "$(bears_on_it)"

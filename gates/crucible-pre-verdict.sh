#!/usr/bin/env bash
# The verdict agrees with its findings, what it cites exists, and verification is run again (H-2).
# artifact: verdict
. "$DF_GATES/gate-lib.sh" strict
. "$DF_GATES/review-lib.sh"

case $(field artifact.verdict) in
  CLEARED) has_confirmed_finding || require_no_blocking_finding VETOED ;;
  CONDITIONAL)
    has_confirmed_finding || require_no_blocking_finding VETOED
    require_medium_finding
    ;;
  VETOED)
    has_blocking_finding || refuse "The verdict is VETOED, but no finding is high or a blocker." \
      "a verdict that agrees with its findings." "add the blocking finding, or give the verdict CONDITIONAL or CLEARED."
    ;;
  *) refuse_verdict "CLEARED, CONDITIONAL and VETOED" ;;
esac

require_real_citations

is artifact.verdict CLEARED || require_unrefuted_findings

refuted=$(findings_with refuted "blocker high")
if [ -n "$refuted" ] && is artifact.verdict VETOED && ! has_confirmed_finding && ! has_proof unproven "blocker high"; then
  put_to_operator "The Crucible stands by a veto that its own repro refutes:" "$refuted" || pass
fi

# Work that is going back anyway needs no second run of the suite.
! has_confirmed_finding || pass
if is artifact.verdict CLEARED || ! sends_back conditional; then engine verify; fi
pass

#!/usr/bin/env bash
# The Auditor's verdict agrees with its findings, and what it cites exists.
# artifact: audit
# outcomes: approved rejected
. "$DF_GATES/gate-lib.sh"
. "$DF_GATES/review-lib.sh"

require_real_citations

case $(field artifact.verdict) in
  APPROVED)
    require_no_blocking_finding REJECTED
    outcome approved "$(findings_summary)"
    ;;
  REJECTED)
    ! present artifact.findings || outcome rejected "$(findings_summary)"
    ! present artifact.body || outcome rejected "$(field artifact.body)"
    refuse "The verdict is REJECTED, with no finding and no reasoning." "something to act on." "say what must change."
    ;;
  *) refuse_verdict "APPROVED and REJECTED" ;;
esac

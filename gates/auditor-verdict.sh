#!/usr/bin/env bash
# The Auditor's verdict agrees with its findings, and what it cites exists.
# artifact: audit
# outcomes: approved rejected
. "$DF_GATES/gate-lib.sh" strict
. "$DF_GATES/review-lib.sh"

require_real_citations

case $(field artifact.verdict) in
  APPROVED)
    require_no_blocking_finding REJECTED
    outcome approved "$(findings_summary)"
    ;;
  REJECTED)
    ! has_finding blocker high medium || outcome rejected "$(findings_summary)"
    ! present artifact.body || outcome rejected "$(field artifact.body)"
    refuse "The verdict is REJECTED, with no reasoning and no finding above low." "something to act on." \
      "say what must change, or give the verdict APPROVED."
    ;;
  *) refuse_verdict "APPROVED and REJECTED" ;;
esac

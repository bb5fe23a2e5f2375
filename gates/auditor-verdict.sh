#!/usr/bin/env bash
# The Auditor's verdict agrees with its findings, and what it cites exists.
# artifact: audit
# outcomes: approved rejected
. "$DF_GATES/gate-lib.sh" strict
. "$DF_GATES/review-lib.sh"

require_real_citations

case $(field artifact.verdict) in
  APPROVED)
    ! has_confirmed_finding || outcome rejected "$(findings_summary)"
    require_no_blocking_finding REJECTED
    outcome approved "$(findings_summary)"
    ;;
  REJECTED)
    require_unrefuted_findings
    ! has_finding blocker high medium || outcome rejected "$(findings_summary)"
    ! present artifact.body || outcome rejected "$(field artifact.body)"
    refuse "The verdict is REJECTED, with no reasoning and no finding above low." "something to act on." \
      "say what must change, or give the verdict APPROVED."
    ;;
  *) refuse_verdict "APPROVED and REJECTED" ;;
esac

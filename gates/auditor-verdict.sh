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
    if has_proof dismissed "blocker high medium" && ! has_proof "unproven refuted confirmed" "blocker high medium"; then
      refuse "The rejection rests only on findings that the operator has dismissed." "something for the builder to act on." \
        "give another finding or a new repro, or give the verdict APPROVED."
    fi
    ! has_finding blocker high medium || outcome rejected "$(findings_summary)"
    ! present artifact.body || outcome rejected "$(field artifact.body)"
    refuse "The verdict is REJECTED, with no reasoning and no finding above low." "something to act on." \
      "say what must change, or give the verdict APPROVED."
    ;;
  *) refuse_verdict "APPROVED and REJECTED" ;;
esac

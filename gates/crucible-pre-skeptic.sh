#!/usr/bin/env bash
# Only cleared work with a green rerun goes on. The rerun counts, whatever the verdict says (H-2).
# artifact: verdict
# outcomes: cleared conditional vetoed
. "$DF_GATES/gate-lib.sh" strict
. "$DF_GATES/review-lib.sh"

case $(field artifact.verdict) in
  VETOED)
    # Only the operator can lift a veto, by dismissing all that it rests on.
    if ! has_proof dismissed "blocker high" || has_proof "unproven refuted" "blocker high"; then
      outcome vetoed "$(findings_summary)"
    fi
    ! has_confirmed_finding || outcome vetoed "$(findings_summary)"
    ! sends_back conditional || outcome conditional "$(findings_summary)"
    ;;
  CONDITIONAL)
    require_medium_finding
    ! sends_back conditional || outcome conditional "$(findings_summary)"
    ;;
  CLEARED)
    ! has_confirmed_finding || outcome vetoed "$(findings_summary)"
    require_no_blocking_finding VETOED
    ;;
  *) refuse_verdict "CLEARED, CONDITIONAL and VETOED" ;;
esac

present verification.evidence || engine verify
verification_is_green || outcome vetoed "The rerun failed: $(rows verification.problems)"

outcome cleared "rerun: $(field verification.summary)"

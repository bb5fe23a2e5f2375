#!/usr/bin/env bash
# The Skeptic's review is sound, and leaves nothing open, before the Auditor's time is asked for.
# artifact: challenge
# outcomes: satisfied issues
. "$DF_GATES/gate-lib.sh" strict
. "$DF_GATES/review-lib.sh"

case $(field artifact.verdict) in
  SATISFIED) has_confirmed_finding || require_no_blocking_finding ISSUES ;;
  ISSUES)
    present artifact.findings || refuse "The verdict is ISSUES, but there are no findings." \
      "a verdict that agrees with its findings." "list each issue as a finding, or give the verdict SATISFIED."
    ;;
  *) refuse_verdict "SATISFIED and ISSUES" ;;
esac

require_real_citations

! has_confirmed_finding || outcome issues "$(findings_summary)"

# A claim with no proof goes to the builder once. If it is made again, or new ones keep coming, the operator decides.
raised_before=$(findings_with "unproven confirmed" "blocker high" earlier.challenge.proofs)
rounds=$(rows history | grep -cxF "$DF_STEP.issues" || true)
undecided=
for id in $(findings_with unproven "blocker high"); do
  if [ "$rounds" -ge 2 ] || [[ " $raised_before" == *" $id "* ]]; then undecided="$undecided$id "; fi
done
[ -z "$undecided" ] || put_to_operator "The builder has had its turn, and the Skeptic still objects without proof:" "$undecided" ||
  outcome issues "$(findings_summary)"

if is artifact.verdict ISSUES && sends_back issues unproven; then outcome issues "$(findings_summary)"; fi
outcome satisfied "$(findings_summary)"

#!/usr/bin/env bash
# The Skeptic's review is sound, and leaves nothing open, before the Auditor's time is asked for.
# artifact: challenge
# outcomes: satisfied issues
. "$DF_GATES/gate-lib.sh" strict
. "$DF_GATES/review-lib.sh"

case $(field artifact.verdict) in
  SATISFIED) require_no_blocking_finding ISSUES ;;
  ISSUES)
    present artifact.findings || refuse "The verdict is ISSUES, but there are no findings." \
      "a verdict that agrees with its findings." "list each issue as a finding, or give the verdict SATISFIED."
    ;;
  *) refuse_verdict "SATISFIED and ISSUES" ;;
esac

require_real_citations

if is artifact.verdict ISSUES && sends_back issues; then outcome issues "$(findings_summary)"; fi
outcome satisfied "$(findings_summary)"

#!/usr/bin/env bash
# Whatever route a task took, one flagged [audit] lands only with the Auditor's approval of this very code.
# outcomes: ready unaudited
. "$DF_GATES/gate-lib.sh" strict

if flagged audit && ! fresh auditor.approved; then
  outcome unaudited "$(field task.id) is flagged [audit], so it cannot land without the Auditor's APPROVED."
fi
outcome ready

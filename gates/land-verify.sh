#!/usr/bin/env bash
# What lands is the merged tree, so that is the tree that must be green. By any route, a person sees each doubt first.
# outcomes: verified clashes
. "$DF_GATES/gate-lib.sh" strict

! present merge.conflicts || outcome clashes "It conflicts with newer work in: $(rows merge.conflicts | paste -s -d ' ' -)"

if ! is change.verified true; then
  engine verify
  verification_is_green || outcome clashes "Merged with newer work, $(rows verification.problems)"
fi

unseen=
while IFS= read -r doubt; do
  spells change.shown "auditor.approved$CELL$doubt" || spells change.shown "operator.approve$CELL$doubt" ||
    unseen="$unseen$doubt"$'\n'
done < <(rows change.doubts)
[ -z "$unseen" ] || ask "${unseen}Approve to land it all the same, or reject to send it back." ||
  outcome clashes "The operator refused it: $(field step.ruling)"

outcome verified "$(field verification.summary)"

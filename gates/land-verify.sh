#!/usr/bin/env bash
# What lands is the merged tree, so that is the tree that must be green.
# outcomes: verified clashes
. "$DF_GATES/gate-lib.sh" strict

! present merge.conflicts || outcome clashes "It conflicts with newer work in: $(rows merge.conflicts | paste -s -d ' ' -)"
! is change.verified true || outcome verified

engine verify
verification_is_green || outcome clashes "Merged with newer work, $(rows verification.problems)"
outcome verified "$(field verification.summary)"

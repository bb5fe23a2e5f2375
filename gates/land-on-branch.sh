#!/usr/bin/env bash
# The task is a commit on the run's branch.
# outcomes: landed
. "$DF_GATES/gate-lib.sh" strict

commit=$(field landed.commit)
if [ -z "$commit" ] || ! git merge-base --is-ancestor "$commit" "$(field run.commit)"; then
  refuse "The task is not on the run's branch." "its commit there." "have the step's action ask for \"engine land\"."
fi
outcome landed "commit ${commit:0:12}"

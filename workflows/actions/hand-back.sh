#!/usr/bin/env bash
# Moves the task's work onto the newer code, and tells the builder what is wrong there.
. "$DF_GATES/gate-lib.sh" strict

{
  echo 'This task could not land. Your workspace now holds it, merged with whatever has landed since it began.'
  if present merge.conflicts; then
    printf '\nResolve the conflicts in these paths, keeping what each side meant:\n\n'
    rows merge.conflicts
  elif known merge.conflicts; then
    printf '\nThe merge was clean. %s\nSee the evidence.\n' "$(field step.lead)"
  else
    printf '\nResolve any conflict markers, keeping what each side meant, and make the checks pass.\n'
  fi
} >"$DF_OUT"

engine rebase
pass

#!/usr/bin/env bash
# Moves the task's work onto the newer code, and tells the builder what is wrong there.
. "$DF_GATES/gate-lib.sh" strict

{
  echo 'Other work landed while this task was being built. Your workspace now holds both, merged.'
  if present merge.conflicts; then
    printf '\nResolve the conflicts in these paths, keeping what each side meant:\n\n'
    rows merge.conflicts
  elif known merge.conflicts; then
    printf '\nThe merge was clean, but the result fails verification. See the evidence.\n'
  else
    printf '\nResolve any conflict markers, keeping what each side meant, and make the checks pass.\n'
  fi
} >"$DF_OUT"

engine rebase
pass

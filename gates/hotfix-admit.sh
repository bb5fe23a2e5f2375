#!/usr/bin/env bash
# The short line has no Auditor, so a task that needs one is refused before anything is spent on it.
. "$DF_GATES/gate-lib.sh" strict

present task.id || broken 'This gate judges a task. Use it under "each: tasks", or by hand with --tasks FILE.'

! flagged audit || refuse "Task $(field task.id) is flagged [audit], and this workflow has no Auditor." \
  "a task with no [audit] flag." "run it with --workflow piv-standard."
pass

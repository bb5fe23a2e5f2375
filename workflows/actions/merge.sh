#!/usr/bin/env bash
# Merges the task with whatever has landed since it began. The step's gate then judges the merged tree.
. "$DF_GATES/gate-lib.sh" strict

engine merge
pass

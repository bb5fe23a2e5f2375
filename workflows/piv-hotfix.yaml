name: piv-hotfix
description: The Forge and the Crucible only, for a small change. A goal becomes a single task.
inputs: [goal, tasks]
steps:
  build:
    each: tasks
    call: hotfix-task
    next: $done

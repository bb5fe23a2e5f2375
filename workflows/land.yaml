name: land
description: Puts the caller's change on the run's branch. It ends landed, conflict or unaudited.
inputs: []
steps:
  admit:
    gate: land-pre-merge
    next: { ready: merge, unaudited: $failed }
  merge:
    run: merge
    feedback: [evidence]
    gate: land-verify
    next: { verified: commit, clashes: hand-back }
  commit:
    run: commit
    requires: [admit.ready, merge.verified]
    gate: land-on-branch
    next: { landed: $done }
  hand-back:
    run: hand-back
    writes: conflict
    gate: land-handed-back
    next: { conflict: $failed }

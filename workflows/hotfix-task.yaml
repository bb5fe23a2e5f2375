name: hotfix-task
description: One small task. piv-hotfix calls this, and so does piv-standard for a [skip-skeptic] task.
inputs: [goal, task]
steps:
  eligible:
    gate: hotfix-admit
    next: forge
  forge:
    persona: forge
    reads: [goal, task, checks]
    feedback: [verdict, rejection, conflict, evidence]
    edits: ["**"]
    writes: briefing
    gate: [hotfix-size, forge-pre-submit]
    with: { files: 3, lines: 50 }
    next: { submitted: crucible, blocked: $failed }
  crucible:
    persona: crucible
    reads: [task, diff, evidence, briefing]
    feedback: [verdict]
    writes: verdict
    gate: [crucible-pre-verdict, crucible-pre-skeptic]
    next: { cleared: route-doubts, conditional: forge, vetoed: forge }
  route-doubts:
    gate: route-doubts
    next: { ask: operator, land: land }
  operator:
    approve: The Crucible has passed it, but the checks leave a doubt. Land this task?
    reads: [task, diff, evidence, briefing, verdict]
    next: { approve: land, reject: forge }
  land:
    call: land
    lock: trunk
    requires: [forge.submitted, crucible.cleared]
    next: { landed: $done, conflict: forge }

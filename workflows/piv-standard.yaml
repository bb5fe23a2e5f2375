name: piv-standard
description: Plan, implement, verify. Each task is built, reviewed twice, audited if need be, and landed.
steps:
  architect:
    persona: architect
    reads: [goal, checks]
    feedback: [tasks, rejection]
    writes: tasks
    gate: architect-pre-handoff
    next: route-plan
  route-plan:
    gate: route-plan
    next: { ask: plan, build: build }
  plan:
    approve: Build this plan? (Ending a task's title with [audit] sends it to the Auditor.)
    reads: [tasks]
    writes: tasks
    gate: architect-pre-handoff
    next: { approve: build, reject: architect }
  build:
    each: tasks
    next: $done
    steps:
      route-task:
        gate: route-task
        next: { standard: forge, hotfix: hotfix }
      hotfix:
        call: hotfix-task
        next: $done
      forge:
        persona: forge
        reads: [goal, task, checks]
        feedback: [verdict, challenge, audit, rejection, conflict, evidence]
        edits: ["**"]
        writes: briefing
        gate: forge-pre-submit
        next: { submitted: crucible, blocked: $failed }
      crucible:
        persona: crucible
        reads: [task, diff, evidence, briefing]
        feedback: [verdict, challenge, audit]
        writes: verdict
        gate: [crucible-pre-verdict, crucible-pre-skeptic]
        next: { cleared: skeptic, conditional: forge, vetoed: forge }
      skeptic:
        persona: skeptic
        reads: [task, diff, evidence]
        feedback: [challenge]
        writes: challenge
        gate: auditor-pre-request
        next: { satisfied: route-audit, issues: forge }
      route-audit:
        gate: route-audit
        next: { ask: operator, audit: auditor, land: land }
      operator:
        approve: The Crucible and the Skeptic have passed it. Land this task, or send it to the Auditor?
        reads: [task, diff, evidence, briefing, verdict, challenge]
        feedback: [audit]
        next: { approve: land, audit: auditor, reject: forge }
      auditor:
        persona: auditor
        reads: [task, diff, evidence, briefing, verdict, challenge]
        feedback: [audit]
        writes: audit
        gate: auditor-verdict
        next: { approved: land, rejected: forge }
      land:
        call: land
        lock: trunk
        requires: [forge.submitted, crucible.cleared, skeptic.satisfied]
        next: { landed: $done, conflict: forge, unaudited: auditor }

name: audit-only
description: A range of commits goes straight to the Auditor. Nothing is built or landed.
inputs: [range]
steps:
  auditor:
    persona: auditor
    reads: [range, diff]
    writes: audit
    gate: auditor-verdict
    next: { approved: $done, rejected: $failed }

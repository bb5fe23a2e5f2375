# A Dark Factory line to copy. Edit repo, setup and verify; the rest works as it is.
# After an edit, `dark-factory lint` checks this file and `dark-factory check` tries its commands.

# The repository, relative to this file, and the branch to build on (by default, the one checked out).
repo: ../../../my-project
# base: main

# Prepares a clean checkout of committed files. It is rerun only when manifests or lockfiles change,
# so install dependencies here and build in verify.
# setup: npm ci
# setup: python3 -m venv .venv && .venv/bin/python -m pip install -e . pytest

# Bash commands that must all exit 0. One that names $DF_REPORT must write JUnit XML or TAP there.
verify:
  - run: node --test --test-reporter=junit --test-reporter-destination="$DF_REPORT"
  # - run: npx --no-install vitest run --reporter=default --reporter=junit --outputFile.junit="$DF_REPORT"
  # - run: . .venv/bin/activate && python -m pytest -q --junitxml "$DF_REPORT"
  # - run: npm run lint

agents:
  # You, or an agent in another terminal: `dark-factory next` prints the request and where to answer.
  person:
    use: inbox
  # claude:
  #   use: claude-code          # or codex, gemini-cli or opencode
  #   model: opus
  #   effort: high
  #   env: [ANTHROPIC_API_KEY]  # a key is passed only if named here, so a subscriber is never billed by accident
  # Any program: it runs in its workspace, gets the prompt on stdin, reads $DF_INPUTS and writes $DF_OUT.
  # mine: { use: command, run: my-agent, family: acme }
  # Any agent that speaks the Agent Client Protocol.
  # other: { use: acp, run: my-agent --acp, login: [.my-agent/token.json] }
  # A local model.
  # local: { use: openai-compatible, url: "http://127.0.0.1:8000/v1" }
# Give the Crucible and the Skeptic another model family than the Forge's, so that they do not share its blind spots.
personas:
  architect: person # turns the goal into tasks
  forge: person # builds each task
  crucible: person # reviews the change
  skeptic: person # challenges it, seeing only the task, the diff and the evidence
  auditor: person # has the last word, when called

# The rest is optional, and shown with its defaults.
# autonomy: supervised              # asks about the plan and the audit; manual: every step; dark: only where a rule demands it
# deliver: manual                   # auto: merge a finished run without being asked
# budget: { usd: 5, attempts: 5 }   # key-billed money per run; attempts per step of a task
# known_failures: []                # ids of tests that may keep failing
# setup_inputs: []                  # globs whose change reruns setup, besides manifests and lockfiles
# env: []                           # variables passed on to agents and commands, besides PATH, HOME and the like
# copy: []                          # ignored files that a checkout needs, such as .env.test
# sandbox: required                 # or none, or what to open: { readable, writable, logins, sockets, network }

# Before you leave it unattended, add `daily: 40` to budget to cap a day's money, and a `notify` command,
# which gets the run as JSON on stdin whenever it stops.

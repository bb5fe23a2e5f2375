# Dark Factory's own line. From a clone:  dark-factory run "GOAL" --line assembly-lines/dark-factory-core
repo: ../..
setup: npm ci --ignore-scripts
verify:
  - run: npm run lint
  - run: npm run typecheck
  - run: npm test -- --reporter=default --reporter=junit --outputFile.junit="$DF_REPORT"
agents:
  claude: { use: claude-code }
  local: { use: openai-compatible, url: "http://127.0.0.1:8000/v1" }
  person: { use: inbox }
personas: { architect: claude, forge: claude, crucible: claude, skeptic: local, auditor: person }

# The line that `dark-factory demo` runs. Every agent here is a script.
verify:
  - run: node --test --test-reporter=tap > "$DF_REPORT"
agents:
  scripted-architect: { use: command, run: 'bash "$DF_LINE/script/architect.sh"', family: script-a }
  scripted-forge: { use: command, run: 'bash "$DF_LINE/script/forge.sh"', family: script-a }
  scripted-crucible: { use: command, run: 'bash "$DF_LINE/script/crucible.sh"', family: script-b }
  scripted-model:
    { use: openai-compatible, url: "http://127.0.0.1:8000/v1", model: scripted, context: 32k, family: script-c }
  scripted-auditor: { use: command, run: 'bash "$DF_LINE/script/auditor.sh"', family: script-d }
personas:
  architect: scripted-architect
  forge: scripted-forge
  crucible: scripted-crucible
  skeptic: scripted-model
  auditor: scripted-auditor
autonomy: dark

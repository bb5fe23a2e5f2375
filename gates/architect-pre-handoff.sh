#!/usr/bin/env bash
# The plan can be built: tasks exist, ids are unique, each has `accept`, and needs resolve with no cycle.
# artifact: tasks
. "$DF_GATES/gate-lib.sh" strict

present artifact.tasks || refuse "The plan has no tasks." "at least one." 'list each as "- [ ] T1 Title".'

ids=' '
while IFS=$CELL read -r id line ticked accepts _; do
  # Ids name folders, and on macOS T1 and t1 would share one.
  shopt -s nocasematch
  case $ids in *" $id "*)
    refuse "Line $line uses the id $id again." "unique ids, whatever their case." "give each task its own." ;;
  esac
  shopt -u nocasematch
  ids="$ids$id "
  # The operator's own list may give only titles, and may have finished tasks.
  ! is artifact.author operator || continue
  [ "$accepts" -gt 0 ] || refuse "Task $id (line $line) has no accept." "a criterion that a reviewer can check." \
    'add "  - accept: ..." under it.'
  [ "$ticked" = false ] || refuse "Task $id (line $line) is already ticked." "open tasks: only the engine ticks (H-3)." \
    'write it as "- [ ]", or leave it out.'
done < <(rows artifact.tasks)

order=
while IFS=$CELL read -r id line _ _ needs _; do
  read -r -a needed <<<"$needs"
  for need in ${needed[@]+"${needed[@]}"}; do
    [ "$need" != "$id" ] || refuse "Task $id (line $line) needs itself." "needs with no cycle." "remove that need."
    case $ids in *" $need "*) order="$order$need $id"$'\n' ;; *)
      refuse "Task $id (line $line) needs $need, which is not in the plan." "one of:${ids% }." "correct or remove it." ;;
    esac
  done
done < <(rows artifact.tasks)

# BSD tsort exits 0 on a cycle, so its complaint is what counts.
complaint=$(printf '%s' "$order" | LC_ALL=C tsort 2>&1 >/dev/null || true)
if [ -n "$complaint" ]; then
  cycle=$(printf '%s\n' "$complaint" | awk 'NF == 2 && $1 ~ /tsort:$/ && !seen[$2]++ { printf " %s", $2 }')
  [ -n "$cycle" ] || broken "tsort could not order the tasks: $complaint"
  refuse "The needs form a cycle:$cycle." "an order in which the tasks can be built." "remove one of those needs."
fi

pass "tasks:${ids% }"

#!/usr/bin/env bash
# The protocol and export, on changed copies of Python's driver and of the manual's.
# shellcheck disable=SC2154 # run.sh sets root
# shellcheck source=tests/drivers/common.sh
source "$root/tests/drivers/common.sh"

minimal=$root/examples/driver/minimal.py
printf 'a = new Object[2]\ngc full\na[1] = a\nb = new byte[3]\n' >store.gc

# storing PYTHON plants that line in the function `store`.
storing() { planted "s/^    o\[i\] = v\$/    $1\n&/"; }

leaves_no_process() { ! pgrep -f "$PWD/" >out || fail "a process is left"; }

test_the_minimal_driver_is_in_the_manual_and_works() {
  awk '/^```/ && shows { exit } shows; /^```python/ { shows = 1 }' "$root/docs/drivers.md" >shown.py
  cmp shown.py "$minimal" || fail "docs/drivers.md does not show $minimal"
  exits 0 tenure check --subject shown.py --seed 1 --cases 3 --jobs 1
  driver=$minimal planted 's/^    o\[i\] = v$/    o[i] = None/'
  exits 1 tenure check store.gc --subject "$copy"
  says out '^rule +no-live-object-lost'
}

test_a_death_is_laid_at_its_statement_with_the_message_of_the_runtime() {
  local death
  for death in 'os.abort():Aborted' 'os.kill(os.getpid(), 11):Segmentation fault' \
    'os._exit(3):exit with status 3' 'os._exit(0):exit with status 0'; do
    storing "${death%:*}"
    exits 1 tenure check store.gc --subject "$copy"
    says out '^step +3\b'
    says out "^actual +${death#*:}\$"
    [[ $death == os._exit* ]] || says out 'Fatal Python error'
  done
  driver=$minimal storing 'raise SystemExit("no more")'
  exits 1 tenure check store.gc --subject "$copy"
  says out 'it printed: no more'
  leaves_no_process
}

test_an_exception_is_a_finding() {
  storing 'raise KeyError("on purpose")'
  exits 1 tenure check store.gc --subject "$copy"
  says out '^step +3\b'
  says out '^actual +the driver raised KeyError$'
  says out 'on purpose'
}

test_a_hang_is_a_finding_and_leaves_no_process() {
  storing 'sum(itertools.count())'
  exits 1 tenure check store.gc --subject "$copy" --timeout 0.3s
  says out '^step +3\b'
  says out '^actual +it was still (running|waiting)$'
  leaves_no_process
}

test_a_garbled_answer_is_an_error() {
  local edit
  for edit in 's/f"= \{/f"? {/' 's/"0" if result is None else "1"/"yes"/' 's/f"r \{index\} /f"r -1 /' \
    's/f"o \{id\(o\)\} \{length\}"/"o 1 0"/' 's/^    young, middle, old = .*/    return "7"/'; do
    planted "$edit"
    exits 2 tenure check store.gc --subject "$copy"
    cat out err >both
    says both "impossible answer: '.*', in place of"
  done
  leaves_no_process
}

test_what_a_driver_prints_garbles_nothing() {
  storing 'print("= 1;ready" * 20000); print("died 1", file=sys.stderr)'
  exits 0 tenure check store.gc --subject "$copy"
}

test_a_driver_that_cannot_start_says_why() {
  local case
  for case in '1d#first line must name its interpreter' '1s/python3/no-such-python/#cannot start no-such-python' \
    's/^import os$/import os os/#SyntaxError' 's/"load"/"lode"/#declares .lode., but no declaration starts' \
    's/"load"/"about it"/#done so before' 's/"fill"/"verify"/#does not declare .fill.' \
    's/holders=deque/holders=dequeue/#.dequeue. is not one of' 's/refs=4096/size=1/#no option of .type.'; do
    planted "${case%#*}"
    exits 2 tenure check store.gc --subject "$copy"
    says err "${case#*#}"
  done
  exits 2 tenure check store.gc --subject python:/no/such/python
  says err 'cannot start /no/such/python'
}

test_a_driver_may_be_saved_as_on_windows() {
  planted '1s/^/\xEF\xBB\xBF/; s/$/\r/'
  exits 0 tenure export store.gc --subject "$copy" --to python
  says out '^a\[1\] = a$'
}

test_a_wrong_payload_is_shrunk_and_asserted() {
  planted 's/^    gc\.collect\(0\)$/    [it.payload.insert(0, it.payload.pop() ^ 1) for it in gc.get_objects() if type(it) is Node and it.payload]/'
  printf 'a = new Object[9]\nb = new object(refs=1, bytes=8)\na[5] = b\nb = null\ngc full\ngc minor\n' >long.gc
  exits 0 tenure shrink long.gc --subject "$copy" --jobs 1 -o short.gc
  says out 'about +byte 0'
  exits 0 tenure export long.gc --subject "$copy" --to python
  says out '^assert set\(bytes_of\(a\[5\]\)\) == \{42\}$'
}

test_names_from_a_scenario_stay_text() {
  printf 'import = new Object[1]\nweakref = new byte[1]\nimport[0] = weakref\ngc full\n' >"it's \$(odd).gc"
  planted 's/^    o\[i\] = v$/    o[i] = None/'
  exits 0 tenure export it* --subject "$copy" --to python
  says out '^assert var1\[0\] is not None$'
}

test_export_finds_the_garbage_that_it_takes() {
  # Each new list stays, and so does whatever the driver reads. A store fails once enough has.
  planted -e 's/^    return \[None\] \* n$/    return kept([None] * n)/' \
    -e 's/^def declare.*/def kept(it, all=[]):  # @export kept\n    all.append(it)\n    return it\n\n\n&/' \
    -e 's/^    name, \*words = text.split\(\)$/&\n    kept(text)/' \
    -e 's/^    o\[i\] = v$/    o[i] = v if len(kept.__defaults__[0]) < 12 else None/'
  exits 0 tenure export store.gc --subject "$copy" --to python
  says err 'It takes 16 objects of garbage in 1 place|It takes [48] objects of garbage in [23] places'
  says err 'fails 10 of 10 runs'
}

test_a_program_that_is_merely_broken_is_no_reproducer() {
  planted -e 's/^    o\[i\] = v$/    o[i] = None/' -e 's/^import gc .*/import gc/'
  exits 1 tenure export store.gc --subject "$copy" --to python
  says err 'not how the scenario fails'
  planted -e 's/^    o\[i\] = v$/    os.abort()/'
  exits 1 tenure export store.gc --subject "$copy" --to python
  says err 'not how the scenario fails'
  planted 's/^def declare.*/if "store" in os.environ:\n    pass\n&/'
  exits 2 tenure export store.gc --subject "$copy" --to python
  says err 'could each be that declaration'
}

test_export_allows_for_what_the_collector_chooses() {
  cat >chance.gc <<'END'
a = new Object[2] as mortal
weak w = a
finalize a then b = it
repeat 2 {
  c = a
  a = c via frame
  on new
}
a = null
c = null
d = weak w
d[0] = d
gc full
b[1] = d
END
  exits 0 tenure export chance.gc --to python
  says out '^ *if d is not None:$'
}

test_a_driver_is_listed_and_runs_in_the_fuzzer() {
  exits 2 tenure export store.gc --to lisp
  exits 2 tenure export store.gc --subject heap --to python
  [[ -e $build/lib/tenure/tenure-explorer ]] || exit 77
  exits 0 "$root/tests/adapters/measures" tenure python store.gc
}

test_a_generator_that_the_collector_closes_is_no_lost_reference() {
  exits 0 tenure check "$root/tests/drivers/python/closed-generators.gc" --subject python
}

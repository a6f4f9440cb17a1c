# shellcheck shell=bash disable=SC2154
# Java as it is pasted. scripts/java-matrix holds the answers for runs/ against live JVMs.
listings=$root/tests/listings

# ends FILE MINOR FULL OLD [OPTIONS…], where OLD is what the last line names in old.
ends() {
  exits 0 tenure run "$listings/$1" "${@:5}"
  says out "^After .*: $2 minor collections?, $3 full"
  says out "^  old .* of [0-9.]+[MG]$4\$"
}

refuses() {
  exits 2 tenure run "$listings/refused/$1" "${@:4}"
  says err "$1:$2:[0-9]+: .*$3"
}

test_listings_get_the_jvms_answer() {
  ends runs/Bytes.java 1 0 ''
  ends runs/Chapter.java 2 0 ': a2, a3'
  ends runs/Constants.java 1 1 ': keep'
  ends runs/EdenFirst.java 1 0 ': allocation1, allocation2, allocation3'
  ends runs/Explained.java 0 0 ': big, next'
  ends runs/Fields.java 2 1 ': later, slots, 4 others'
  ends runs/Guarded.java 4 0 ''
  ends runs/Javadoc.java 2 0 ': 2 dead objects'
  ends runs/Loop.java 3 0 ': kept .age 1.'
  ends runs/Output.java 1 0 ': a'
  ends runs/Overflow.java 1 3 ': 3 live objects'
  ends runs/Pretenure.java 0 0 ': large'
  ends runs/Primitives.java 1 0 ': numbers, wide, text'
  ends runs/Rounds.java 4 0 ': byte_1 .age 3., byte_2 .age 3.'
  ends runs/Scopes.java 3 1 ''
  ends runs/Threshold.java 2 0 ': a2, a1 .age 1.'
  ends pasted/ebook.txt 1 0 ': a'
  ends pasted/fenced.md 1 0 ': a'
  ends pasted/numbered.txt 0 0 ''
  ends pasted/squashed.txt 0 0 ': allocation'
  ends pasted/unit-test.txt 1 0 ': a'
}

test_listings_run_as_they_are_printed() {
  ends pasted/FlagsPerMethod.java 1 0 ': first'
  says out '^  Eden .*: second$'
  ends pasted/Parameter.java 1 0 ': kept'
  ends pasted/OwnClass.java 2 0 ''
  says out '^  from-space .*: pebble .age 2.$'
  ends pasted/Gutter.java 0 0 ''
  says out '^  Eden .*: data$'
  ends pasted/Weak.java 0 2 ': link'
  sed -n '/Full collection 2/,$p' out | grep -q 'cleared .*link' || fail "the second clears it"
}

# row WORDS… matches a line of the table.
row() {
  local IFS=$'\t' words
  words="$*"
  says out "^ *${words//$'\t'/  +}\$"
}

test_collectors_stand_side_by_side_when_none_is_named() {
  exits 0 tenure run - <"$listings/pasted/NoCollector.java"
  row 4 first 'byte.5M.' 'Eden, then old' Eden humongous
  row 5 second 'byte.5M.' Eden old humongous
  row collections '1 minor, 0 full' '0 minor, 0 full' 'at least one young collection.*'
  says out 'rule .*half of Eden or more .*.second.'
  exits 0 tenure run "$listings/pasted/NoCollector.java" --json
  [[ $(grep -E '"(policy|minor)"' out | tr -d ' \n"') == \
    policy:hotspot-17,minor:1,policy:parallel-8,minor:0,policy:g1-17,minor:null, ]] || fail "the counts"

  exits 0 tenure run "$listings/pasted/Header.java"
  row 13 lamp 'mark word' 'age 0, hashed' 'age 0, hashed' 'age 0, hashed'
  row 13 lamp 'mark word' 'age 0, hashed' 'age 1, hashed' 'age 0, hashed'
  exits 0 tenure run "$listings/pasted/Header.java" --policy parallel-8
  says out 'line 13: the header of lamp'
  says out 'mark word .*h 0 0001 0 01$'
}

test_a_column_says_what_it_cannot_promise() {
  echo '-Xms20m -Xmx20m -Xmn10m
    for (int i = 0; i < 60; i++) new byte[1 << 20];' >L.java
  exits 0 tenure run L.java
  says out 'doubt .*resize its spaces by measured times'
  says out 'and more .--all shows them.'
  exits 0 tenure run - < <(echo -XX:ParallelGCThreads=4 && cat L.java)
  says out 'doubt .*ParallelGCThreads=4 is outside the model'
  exits 0 tenure run - < <(sed s/-XX:+UseSerialGC// "$listings/runs/Overflow.java")
  row collections '.*OutOfMemoryError' '.*OutOfMemoryError' '.*OutOfMemoryError'
  exits 2 tenure run - < <(cat L.java && echo 'expect minor 1')
  says err ':3:1: this depends on the collector'
}

test_a_collectors_flag_gives_its_whole_story() {
  local pair
  for pair in Serial:hotspot Parallel:parallel G1:g1; do
    exits 0 tenure run - < <(echo "-XX:+Use${pair%:*}GC" && cat "$listings/pasted/Header.java")
    says out "^policy +${pair#*:}-17"
  done
}

test_a_listing_with_no_size_is_refused_where_a_size_matters() {
  local program='class L { static void f() { byte[] a = new byte[2 << 20]; System.gc(); %s } }'
  # shellcheck disable=SC2059
  printf "$program" '' >small.java && printf "$program" 'new byte[9 << 20];' >large.java &&
    printf "$program" 'ClassLayout.parseInstance(a).toPrintable();' >age.java
  exits 0 tenure run small.java
  says out 'doubt .*larger regions'
  exits 2 tenure run large.java
  says err 'depends on the machine: add -Xmx'
  exits 2 tenure run - < <(echo -XX:+UseG1GC && cat small.java)
  exits 2 tenure run - < <(echo -XX:+UseParallelGC && cat age.java)
}

test_a_weak_reference_in_old_is_not_cleared_on_trust() {
  listing -XX:MaxTenuringThreshold=0 'var w = new WeakReference<>(new int[1]); new int[5 << 18]; new int[5 << 18];'
  exits 2 tenure run L.java
  says err 'WeakReference in old'
}

test_a_listings_comments_give_the_flags_of_its_command() {
  local name flags
  while read -r name flags; do
    tenure run "$listings/runs/$name.java" --log >commented
    { echo "java $flags $name" && cat "$listings/runs/$name.java"; } >given.gc
    tenure run given.gc --log | cmp - commented || fail "$name"
  done <"$listings/runs/commands.txt"
}

# listing COMMENT BODY writes L.java, which has the usual flags before the comment's.
listing() {
  printf '/** -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m %b */\nclass L {\n' "$1" >L.java
  printf 'static void big() { byte[] b = new byte[1 << 20]; }\n' >>L.java
  printf 'public static void main(String[] args) { %s } }\n' "$2" >>L.java
}

test_a_misspelt_flag_in_a_comment_is_never_dropped() {
  local flag name=PretenureSizeThreshold
  for flag in "-XX:\n * $name=3m" "-XX\n * :$name=3m" '-XX:Pretenure\n * SizeThreshold=3m' \
    "-XX$name=3m" "-X:$name=3m" "-XX;$name=3m" "-XX\xa3\xba$name=3m" "-XX:$name=3 * 1024 * 1024" \
    "-XX:$name=3 145 728" -XX:AlwaysTenure '-XX:+ DisableExplicitGC' "-XX:$name=3145\n * 728" \
    "-XX:$name=3兆" "and $name=3145728" "(-XX:$name is set to 3MB)" "or java L -XX:$name=3m" \
    "-XX:$name=1或者15" "-XX:$name=\n * 3m"; do
    listing "$flag" 'big();'
    exits 2 tenure run L.java
    says err '^tenure: L.java:1:'
  done
  listing "-XX: + AlwaysTenure\n * -XX:$name is off, and -XX:$name=\xe5\xad\x97 would set it" 'big();'
  exits 0 tenure run L.java
  says out '^java .*Ratio=8 -XX:MaxTenuringThreshold=0 -XX:\+UseSerialGC'
}

test_prose_that_agrees_with_the_flags_changes_nothing() {
  listing '*/\n/* -Xms20M and -Xmx20M fix the heap. MaxTenuringThreshold is 15, and -Xmn is 1 in 2' 'big();'
  exits 0 tenure run L.java
  says out '^java .*-Xmn10M'
  listing '*/\n/* -Xms20M -Xmx20M' 'big();'
  exits 2 tenure run L.java
  says err 'comments disagree'
}

test_a_loop_that_a_jvm_would_optimize_asks_for_the_interpreter() {
  local body
  for body in 'for (int i = 0; i < 5000; i++) big();' 'for (int i = 0; i < 60000; i++) new long[99];' \
    'byte[] a = new byte[1024]; for (int i = 0; i < 60000; i++) {} System.gc();'; do
    listing '' "$body"
    exits 2 tenure run L.java
    says err 'add -Xint'
    listing -Xint "$body"
    exits 0 tenure run L.java
  done
  listing '' 'for (int i = 0; i < 90; i++) big();'
  exits 0 tenure run L.java
}

test_a_run_warns_of_what_a_jvm_allocates_beside_the_program() {
  listing '' 'for (int i = 0; i < 3000; i++) System.out.printf("%d", i);'
  exits 0 tenure run L.java
  says out 'may end differently: 1 minor collection$'
  listing '' 'byte[] a = new byte[10239 * 1024], b = new byte[7968 * 1024]; System.gc();'
  exits 0 tenure run L.java
  says out 'may end differently: an OutOfMemoryError'
  listing -Xmn10 ''
  exits 2 tenure run L.java
  says err 'does not start with 64K of Eden'
}

test_an_out_of_memory_error_ends_a_program_where_the_story_has_it() {
  # Once its finalizer has run, a full collection frees the first array.
  printf '%s\n' 'flags -XX:+ExitOnOutOfMemoryError' 'a = new byte[7M]; finalize a; a = null' \
    'gc full; gc full' 'a = new byte[7M]; b = new byte[7M]' 'c = new byte[7M]' 'gc full' >ends.gc
  exits 0 tenure run ends.gc
  says out '^end +an OutOfMemoryError ends the program at line 5$'
  says out '^After 8 steps'
}

test_a_listing_is_refused_at_its_line() {
  refuses Branch.java 5 'cannot run .if.'
  refuses Branch.java 5 'cannot run .if.' --policy hotspot-17
  refuses Listed.java 6 'cannot run .ArrayList.: keep the objects in an Object'
  refuses Either.java 3 'flags in comments disagree'
  refuses Grid.java 4 'a second length'
  refuses Slot.java 6 'up to javac'
  refuses Wraps.java 2 "overflows Java's int"
}

test_java_without_a_policy_is_told_the_flag_to_add() {
  exits 2 tenure run "$listings/refused/method.java" --why first
  says err 'JDK 17 would use G1.*add -XX:\+UseSerialGC'
  refuses TwoLoops.java 7 'add -Xint'
  refuses no-xmx.gc 2 'depends on the machine: add -Xmx'
  refuses no-xms.gc 1 'grows and shrinks: add -Xms8G'
  refuses Hot.java 4 'add -Xint'
  ends refused/method.java 1 0 ': first, second, third' --policy hotspot-17
  ends refused/no-xms.gc 0 0 '' --policy hotspot-17
  exits 0 tenure run "$listings/refused/no-xmx.gc" --policy hotspot-17
  says out 'out of memory'
}

test_run_says_what_its_answer_stands_for() {
  exits 0 tenure run "$listings/runs/Loop.java"
  says out '^java +-Xms20M .*Threshold=1 -XX:\+UseSerialGC -XX:\+UseTLAB -Xint'
  says out '^start +a TLAB, and .* of garbage in Eden'
  exits 0 tenure run "$listings/runs/Sleeper.java"
  says out 'may end differently: 3 minor collections'
  exits 0 tenure run "$listings/runs/Explained.java" --policy hotspot-21
  says out '^start +an empty heap; .java. starts with 1.1M or more'
  says out 'may end differently: an OutOfMemoryError, 2 full collections, small in old'
  exits 0 tenure run "$listings/runs/Overflow.java"
  says out 'OutOfMemoryError ends the program at line 8'
}

test_flags_without_effect_reach_no_exported_command() {
  echo 'flags -Xmx20M -XX:+PrintTenuringDistribution' >s.gc
  exits 0 tenure export s.gc --to java
  says out '^//   java -Xms20M'
  ! grep PrintTenuringDistribution out || fail "it would stop JDK 17"
}

test_junit_holds_no_character_that_xml_forbids() {
  echo 'expect minor 1' >$'a\xef\xbf\xbf.gc'
  exits 1 tenure check a*.gc --junit junit.xml
  says junit.xml '<failure'
  ! LC_ALL=C grep $'\xef\xbf\xbf' junit.xml || fail "U+FFFF is in the XML"
}

# A method holds 64K of code, and no line of an export takes 64 bytes.
test_an_export_of_many_shapes_has_no_long_method() {
  for i in {0..1499}; do echo "new object(refs=$((i % 40)), bytes=$((i / 40)))"; done >s.gc
  exits 0 tenure export s.gc --to java -o S.java
  awk '/static void/ { first = NR } /static class/ { exit } first && NR - first > 1000 { exit 1 }' S.java ||
    fail "a method is too long for javac"
}

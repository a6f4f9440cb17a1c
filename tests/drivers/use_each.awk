# Reads a driver's declarations twice, and writes a scenario that uses each of them.

function option(key, otherwise,    i) {
  for (i = 2; i <= NF; ++i) if (index($i, key "=") == 1) return substr($i, length(key) + 2)
  return otherwise
}

# A statement that gives the variable an object of the first of these sorts.
function make(variable, sorts, clause,    sort, kind) {
  sort = sorts
  sub(/,.*/, "", sort)
  if (sort == "any" || sort == "null") sort = "refs"
  kind = sort in kinds ? kinds[sort] : sort
  printf "%s = new %s%s%s\n", variable,
         kind == "bytes" ? "byte[1]" : kind == "refs" ? "Object[1]" : "object(refs=1, bytes=1)",
         clause, sort in kinds ? " as " sort : ""
}

NR == FNR {
  if ($1 == "type") kinds[$2] = $3
  if ($1 == "targets") targets = $2
  if ($1 == "traits" && /no_resurrection/) is_final = 1
  if ($1 == "knob" && option("when") == "start") print "set", $2, $3 ~ /\.\./ ? $3 + 0 : $3
  next
}

FNR == 1 {
  if (targets == "") targets = "any"
  print "t = new Object[2]\nt[1] = t\nx = t[1]\ngc full"
}
$1 == "new" || $1 == "type" {
  weak = option("weak")
  make("a", $2, weak != "" ? " weak(" weak "=1)" : "")
  if ($NF != "bytes" && $3 != "bytes") print "a[0] = t\nx = a[0]"
  if (weak != "") {
    make("k", targets)
    print "weak a[0] = k" (weak == "values" ? "" : " key k\nx = weak key a[0]") "\nx = weak a[0]"
  }
}
$1 == "way" {
  make("a", option("holders", "any"))
  make("b", option("values", "any"))
  print "a[0] = " (option("values") == "null" ? "null" : "b") " via " $2
}
$1 == "copy" { print "copy t[1] t[0] 1" }
$1 == "resize" { make("a", option("holders", "any")); print "resize a 2" }
$1 == "hash" { print "hash t" }
$1 == "minor" { print "gc minor" }
$1 == "step" || $1 == "after" { print "gc", $1, 1000 }
$1 == "action" && option("on") != "" { make("a", option("on")); print "do", $2, "on a" }
$1 == "action" && option("on") == "" { print "do", $2 }
$1 == "thread" { print "on " $2 "\na = new Object[1]\non main" }
$1 == "root" { print "r = t via " $2 "\nx = r\nr = null" }
$1 == "weak_root" { make("k", targets); print "weak w = k\nx = weak w" }
$1 == "finalize" {
  make("a", option("holders", "any"))
  print "finalize a then " (is_final ? "gc full" : "t[0] = it") "\na = null\ngc full"
}
# These come last, since some make all that follows slow.
$1 == "knob" && option("when") != "start" { knobs = knobs "set " $2 " " ($3 ~ /\.\./ ? $3 + 0 : $3) "\n" }
END { printf "%s", knobs }

# shellcheck shell=bash disable=SC2154
# TLABs as a user meets them. tests/model/tlab_test.cpp holds their rules to real JVMs.

# pretenuring STATEMENTS [FLAGS]
pretenuring() {
  echo "// -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m -XX:PretenureSizeThreshold=3m ${2:-}" >L.java
  echo "class L { public static void main(String[] args) { $1 } }" >>L.java
}

test_a_listing_starts_with_a_tlab_and_loses_it_in_a_collection() {
  pretenuring 'byte[] a = new byte[4 << 20];'
  exits 0 tenure run L.java
  says out 'but kept, and the object goes outside'
  says out '^  old .*: a$'
  ! grep 'may end differently' out || fail "no start-up changes this"
  pretenuring 'System.gc(); byte[] a = new byte[4 << 20];'
  exits 0 tenure run L.java
  says out '^  Eden .*: a$'
  exits 0 tenure run L.java --why a
  says out 'PretenureSizeThreshold applies only outside a TLAB'
  says out 'in Eden: a new TLAB is made to fit the object'
}

test_a_print_may_take_the_new_tlab() {
  pretenuring 'System.gc(); System.out.println("now"); byte[] a = new byte[4 << 20];'
  exits 0 tenure run L.java
  says out 'may end differently: a in old$'
}

test_a_named_policy_has_no_tlabs_unless_a_flag_says_so() {
  local statements='System.gc(); byte[] a = new byte[4 << 20];'
  pretenuring "$statements"
  exits 0 tenure run L.java --policy hotspot-17
  says out '^  old .*: a$'
  pretenuring "$statements" -XX:-UseTLAB
  exits 0 tenure run L.java
  says out '^  old .*: a$'
  pretenuring "$statements" -XX:+UseTLAB
  exits 0 tenure run L.java --policy hotspot-17
  says out '^  Eden .*: a$'
}

test_the_built_in_heap_has_no_tlabs() {
  printf '%s\n' 'flags -XX:+UseTLAB' 'new byte[1]' >s.gc
  exits 2 tenure check s.gc
  says err 'subject heap has no TLABs'
  pretenuring 'byte[] a = new byte[4 << 20];'
  exits 0 tenure check L.java
}

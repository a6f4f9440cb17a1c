#include "refusal.hpp"
#include "tenure/java/reading.hpp"

namespace tenure {
namespace {

struct ListingRow {
  std::string body;
  std::string result;
  std::string members = {};
};

Scenario read_listing(const ListingRow& row, const std::string& head = "policy hotspot-17") {
  return java::parse_scenario({"L.java", head + "\nclass L {" + row.members +
                                             "public static void main(String[] args) {" + row.body +
                                             "}}"});
}

std::string statements_of(const ListingRow& row) {
  const Scenario scenario = read_listing(row);
  std::string text;
  for (const Statement& statement : scenario.statements)
    text += (text.empty() ? "" : "; ") + format_statement(scenario, statement);
  return text;
}

TEST(Listing, BecomesWhatAJvmDoesToTheHeap) {
  const std::initializer_list<ListingRow> rows{
      {"L a = new L();", "a = new object(refs=2, bytes=13)",
       "long n; int i = 1; boolean b; String s; L next; static int none;"},
      // The variable keeps its old object until the constructor has returned.
      {"L a = null; a = new L(2);",
       "a = null; $a = new object(refs=1, bytes=0); $data = new byte[2K]; $a[0] = $data; "
       "$data = null; a = $a; $a = null",
       "byte[] data; L(int kb) { this.data = new byte[kb << 10]; }"},
      // Nothing but the parameter holds an argument.
      {"drop(new byte[1]);", "b = new byte[1]; b = null; gc full",
       "static void drop(byte[] b) { b = null; System.gc(); }"},
      {"byte[] a = make(); System.gc();",
       "b = new byte[1]; $b = b; b = null; a = $b; $b = null; gc full",
       "static byte[] make() { byte[] b = new byte[1]; return b; }"},
      {"new byte[1]; Other.touch(); Other.touch();", "new byte[1]; kept = new byte[2]",
       "static class Other { static byte[] kept = new byte[2]; static void touch() {} }"},
      {"var w = new WeakReference<>(new int[1]); System.out.println(w.get());",
       "$w = new object(refs=0, bytes=16) weak(values=1); $referent = new byte[4]; "
       "weak $w[0] = $referent; $referent = null; w = $w; $w = null; $value = weak w[0]; "
       "hash $value; $value = null"},
      {"L a = new L(); System.out.println(\"\" + a); ClassLayout.parseInstance(a).toPrintable();",
       "a = new object(refs=0, bytes=0); $value = a; $value = null; a = a",
       "public String toString() { return \"L\"; }"},
      {"new byte[(int) (0.5 * _1MB)]; new long[7 / 2 % 2];", "new byte[512K]; new byte[8]"},
      {"for (int i = 1; i <= 2; i++) new byte[i];", "new byte[1]; new byte[2]"},
      {"int n = 0; for (int i = 0; i < 1000; i += 2) { n++; new byte[1]; System.out.print(i); }",
       "new byte[1]; repeat 499 {; new byte[1]; }"},
      // A length that changes is followed from round to round.
      {"byte[] a = new byte[1]; for (int i = 0; i < 2; i++) a = new byte[a.length * 2];",
       "a = new byte[1]; a = new byte[2]; a = new byte[4]"},
      {"byte[] a; for (int i = 0; i < 3; i++) a = new byte[1]; for (int i = 0; i < 0; i++) f();",
       "repeat 3 {; a = new byte[1]; a = null; }"},
  };
  for (const ListingRow& row : rows) EXPECT_EQ(statements_of(row), row.result) << row.body;
}

TEST(Listing, RefusesAConstructByItsName) {
  const std::initializer_list<ListingRow> rows{
      {"while (true) {}", "`while`: write a loop that counts"},
      {"synchronized (args) {}", "`synchronized`"},
      {"for (String each : args) {}", "a for-each loop"},
      {"for (int i = 1; i < 9; i *= 2) {}", "this loop"},
      {"for (int i = 0; i < 9; i++) i++;", "a loop that assigns its counter"},
      {"int n = 1; n *= 2; new byte[n];", "no constant"},
      {"L a = new L(); a.size = 2; new byte[new L().size];", "no constant", "int size = 1;"},
      {"int[] a = {1};", "an array initializer"},
      {"new SoftReference<>(null);", "`SoftReference`: it has only WeakReference"},
      {"new Thread(() -> {});", "`Thread`: a listing has one thread"},
      {"Runnable r = () -> {};", "a lambda"},
      {"new Object() {};", "an anonymous class"},
      {"ByteBuffer.allocate(1);", "`ByteBuffer.allocate`"},
      {"Object o = \"text\";", "a String or a box"},
      {"new L().name = \"\" + System.nanoTime();", "a String or a box", "String name;"},
      {"Object o = true ? null : new Object();", "a choice between objects"},
      {"new L();", "`finalize`", "protected void finalize() {}"},
      {"new B();", "`extends`", "static class B extends Thread {}"},
      {"new B();", "an inner class", "class B {}"},
      {"", "expected a field or a method", "prose static byte[] a = new byte[1];"},
      {"f(1);", "overloads", "static void f(int n) {} static void f(long n) {}"},
      {"f();", "calls itself", "static void f() { f(); }"},
      {"new L();", "at most 100 deep", "L next = new L();"},
      {"L a = new L(); a.next = a = new L();", "changes a variable which it has read", "L next;"},
      {"try {} catch (Throwable e) {}", "`catch` of an OutOfMemoryError"},
      {std::string(100'000, '('), "never closed"},
      {"int n = " + std::string(100'000, '!') + "1;", "at most 100 deep"},
  };
  for (const ListingRow& row : rows)
    EXPECT_TRUE(says(refusal_of([&] { read_listing(row); }), row.result)) << row.body.substr(0, 80);
}

// On a JVM, the loop's array takes the slot of `y`, and then outlives its round.
TEST(Listing, RefusesWhenALocalsFateIsUpToJavac) {
  const std::string block = "{ byte[] x = null, y = null; }";
  const std::string loop = "for (int i = 0; i < 3; i++) { byte[] b = new byte[1]; ";
  for (const std::string& body : {block + loop + "}", loop + "{ byte[] c = b; } System.gc(); }",
                                  "byte[] a; try { a = new byte[1]; } finally {}" + loop + "}"}) {
    EXPECT_TRUE(says(refusal_of([&] { read_listing({body}); }), "up to javac")) << body;
  }
  const std::string twice = loop + "}" + loop + "}";
  for (const std::string& body :
       {block + loop + "b = null; }", twice + block, loop + "try { byte[] c = b; } finally {} }"}) {
    EXPECT_NO_THROW(read_listing({body})) << body;
  }
}

TEST(Listing, TakesNoFlagFromAMethodThatNeverRuns) {
  const std::string members = "/* -Xmx40M */ static void a() {} /* -Xmx60M */ static void b() {}";
  EXPECT_EQ(read_listing({"b();", "", members}).settings.sizing.heap, 60 * mib);
  EXPECT_EQ(read_listing({"", "", members}).settings.sizing.heap, Sizing{}.heap);
  EXPECT_TRUE(says(refusal_of([&] { read_listing({"a(); b();", "", members}); }), "disagree"));
}

}  // namespace
}  // namespace tenure

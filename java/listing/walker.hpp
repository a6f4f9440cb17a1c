// Walks through Java's blocks in the order in which they run: into calls, and round loops.
#pragma once

#include <map>

#include "tenure/java/listing/counter.hpp"
#include "tenure/java/listing/outline.hpp"
#include "tenure/java/listing/variables.hpp"

namespace tenure::java {

// What reading Java has shown, besides the statements.
struct Seen {
  std::optional<std::size_t> listing;  // where a class or a method starts
  std::string_view class_name;
  std::vector<Stretch> idle_methods;  // that never run
  // The first place at which compiled code could act otherwise than the interpreter, and the
  // first such that runs often enough for a JVM to compile it by default.
  std::optional<std::size_t> if_compiled;
  std::optional<std::size_t> compiled;
  Bytes garbage_of_prints = 0;  // about the most that they leave in a JVM
};

class Walker {
 public:
  Walker(Variables& variables, Seen& seen) : variables_(variables), seen_(seen) {}

  // One statement, with all that it contains. Returns where it ends.
  Scanner run(const Scanner& statement);
  void run(const Outline& outline);

 private:
  struct Block {
    enum class Kind : std::uint8_t { method, loop, plain, attempt };

    Kind kind;
    Scanner start;  // of a loop's body; for a method, where its caller goes on
    Scope outer;
    Variables::Mark mark;
    bool braced;
    Counter counter = {};
    bool unrolled = false;
    const Method* method = nullptr;
    std::uint64_t runs = 1;  // of its body, in the loops round it
  };

  void finish();
  void read_statement();
  void read_action();
  void count_garbage(Scanner statement, std::uint64_t runs);
  bool accept_call();
  void call(const Method& method);
  void open_loop(const Scanner& at);
  Block& open(Block::Kind kind);
  void close(const Scanner& at);
  void spend(std::size_t work);

  Variables& variables_;
  Seen& seen_;
  Scanner in_{""};
  std::vector<Block> blocks_;
  bool statement_ended_ = false;
  bool has_formatted_ = false;
  std::size_t work_ = 0;
  std::map<std::string_view, const Method*> callable_;
  std::set<const Method*> called_;
};

}  // namespace tenure::java

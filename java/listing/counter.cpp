#include "tenure/java/listing/counter.hpp"

#include "tenure/java/listing/actions.hpp"

namespace tenure::java {

Counter read_counter(Scanner& in, const text::Constants& constants) {
  const Scanner at = in;
  const auto require = [&](bool holds) {
    if (!holds) at.fail("only a loop that counts can run, such as `for (int i = 0; i < 15; i++)`");
  };
  const auto number = [&] { return read_at_most(in, constants, ~std::uint32_t{0}, "a count"); };
  Counter counter;
  const auto accept_name = [&] {
    return in.peek_name() == counter.name && in.accept(counter.name);
  };

  require(in.accept('('));
  counter.name = in.take_name();
  if (is_listed(counter.name, "int long var")) {
    counter.name = in.take_name();
  } else {
    require(!constants.contains(counter.name));  // whose value would change
  }
  require(!counter.name.empty() && in.accept('='));
  counter.value = number();
  require(in.accept(';') && accept_name());
  const bool up = in.accept('<');
  require(up || in.accept('>'));
  const bool to_zero = !up && in.accept("-1");
  const std::uint64_t inclusive = to_zero || in.accept('=') ? 1 : 0;
  const std::uint64_t limit = to_zero ? 0 : number();
  require(in.accept(';'));

  const std::string_view by_one = up ? "++" : "--";
  std::uint64_t stride = 1;
  const bool prefixed = in.accept(by_one);
  require(accept_name());
  if (!prefixed && !in.accept(by_one)) {
    require(in.accept('=') ? accept_name() && in.accept(by_one[0])
                           : in.accept(by_one[0]) && in.accept('='));
    stride = number();
  }
  require(stride != 0 && in.accept(')'));

  const std::uint64_t low = up ? counter.value : limit;
  const std::uint64_t high = (up ? limit : counter.value) + inclusive;
  counter.rounds = high > low ? (high - low + stride - 1) / stride : 0;
  counter.step = up ? stride : -stride;
  return counter;
}

bool uses(Scanner body, const Counter& counter) {
  Scanner end = body;
  skip_to(end, "{;");
  if (end.peek() == '{') skip_brackets(end);
  while (body.offset() < end.offset()) {
    if (body.peek_name() == counter.name) return true;
    if (accept_printing(body)) {
      skip_brackets(body);
    } else {
      skip_token(body);
    }
  }
  return false;
}

}  // namespace tenure::java

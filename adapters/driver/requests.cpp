#include "requests.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

namespace tenure::driver {

bool truth_of(std::string_view result) {
  if (result != "0" && result != "1") garbled("0 or 1", result);
  return result == "1";
}

std::size_t Requests::add(Function function, const Arguments& arguments) {
  if (calls_ != 0) batch_ += ';';
  batch_ += function != nullptr ? fmt::format_int(function->number).c_str() : "=";
  for (const auto [letter, number] : arguments)
    ((batch_ += ' ') += letter) += fmt::format_int(number).c_str();
  return calls_++;
}

std::vector<std::string> Requests::ask() {
  if (calls_ == 0) return {};
  channel_.send(batch_);
  return await(std::exchange(calls_, 0));
}

std::size_t Requests::enter(Function function, const Arguments& arguments) {
  add(function, arguments);
  channel_.send(batch_);
  return std::exchange(calls_, 0);
}

void Requests::leave(std::size_t calls) {
  end_serving();
  await(calls);
}

void Requests::end_serving() { channel_.send(batch_); }

std::vector<std::string> Requests::await(std::size_t calls) {
  constexpr std::string_view notice = "finalize ";
  std::string_view line;
  while ((line = channel_.receive()).starts_with(notice)) {
    const std::optional<std::uint64_t> number = number_in(line.substr(notice.size()));
    if (!number) garbled("a finalizer's number", line);
    on_finalizer(*number);
    end_serving();
  }
  if (line == "ready") _exit(0);  // as the child that had this case has done
  if (!line.starts_with("= ") && line != "=") garbled("an answer", line);
  std::vector<std::string> results;
  for (std::size_t start = std::min<std::size_t>(2, line.size()), end = 0; end < line.size();
       start = end + 1) {
    end = std::min(line.find(';', start), line.size());
    results.emplace_back(line.substr(start, end - start));
  }
  if (results.size() != calls) garbled(fmt::format("a result for each of {} calls", calls), line);
  return results;
}

}  // namespace tenure::driver

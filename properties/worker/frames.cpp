#include "tenure/properties/worker/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <iterator>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

#include "tenure/properties/worker/process.hpp"

namespace tenure {
namespace {

struct Symbol {
  std::string function;  // empty if unknown
  std::string source;    // with its folder
  std::string whole;
};
using InlineChain = std::vector<Symbol>;  // innermost first

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view each) { return text.starts_with(each); });
}

// Without parameters, and without what a compiler adds to a part or a copy: "mark.cold".
std::string whole_function(std::string name) {
  for (constexpr std::string_view noise = "(anonymous namespace)::";
       name.find(noise) != std::string::npos;) {
    name.erase(name.find(noise), noise.size());
  }
  std::size_t end = name.rfind(')');
  if (end == std::string::npos) return name == "??" ? "" : name.substr(0, name.find('.'));
  if (name.find_first_of(">:", end) != std::string::npos) return name;  // it has no parameters
  for (int depth = 1; depth != 0 && end != 0;) {
    const char c = name[--end];
    if (c == ')' || c == '(') depth += c == ')' ? 1 : -1;
  }
  return name.ends_with("operator()") ? name : name.substr(0, end);
}

std::string plain_source(const std::string& line) {
  const std::string source = line.substr(0, line.find(" (discriminator"));
  return source.starts_with("??") || source.ends_with(":?") ? "" : source;
}

// Shrinking meets the same addresses hundreds of times, so each is looked up once.
std::map<std::uint64_t, InlineChain> look_up(const std::string& module,
                                             const std::set<std::uint64_t>& offsets) {
  static std::mutex mutex;
  static std::map<std::string, std::map<std::uint64_t, InlineChain>> modules;
  const std::scoped_lock lock(mutex);
  auto& known = modules[module];
  std::vector<std::string> command{"addr2line", "-afiC", "--exe=" + module};
  for (const std::uint64_t offset : offsets) {
    if (known.try_emplace(offset).second) command.push_back(fmt::format("{:#x}", offset));
  }
  const Descriptor output = scratch_file();
  const Descriptor complaints = scratch_file();
  try {
    if (command.size() > 3)
      Process({.command = command, .descriptors = {output.get(), complaints.get()}}).wait();
  } catch (const InputError&) {
    // Without binutils, frames go by their addresses.
  }
  std::istringstream lines(tail_of(output, 16 * mib));
  InlineChain* chain = nullptr;
  for (std::string line, source; std::getline(lines, line);) {
    if (line.starts_with("0x")) {
      chain = &known[std::stoull(line, nullptr, 16)];
    } else if (chain != nullptr && std::getline(lines, source)) {
      const std::string whole = whole_function(line);
      chain->push_back({whole.substr(0, whole.find_first_of("(.")), plain_source(source), whole});
    }
  }
  std::map<std::uint64_t, InlineChain> chains;
  for (const std::uint64_t offset : offsets) {
    chains[offset] = known[offset].empty() ? InlineChain(1) : known[offset];
  }
  return chains;
}

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

// A failed check in Rust, or in a container of C++, ends deep in the standard library.
bool is_runtime(const Symbol& symbol) {
  return starts_with_any(symbol.source, {"/usr/include/", "/rustc/"}) ||
         symbol.source.find("/include/c++/") != std::string::npos ||
         symbol.source.find("/compiler-rt/") != std::string::npos ||
         starts_with_any(symbol.function, {"__asan", "__ubsan", "__sanitizer", "__interceptor",
                                           "___interceptor", "__gnu_cxx", "__clang", "__rust",
                                           "std::", "core::", "<std::", "<core::", "<usize as",
                                           "<alloc::", "alloc::", "rust_", "panic_abort::"});
}

// In a program that has the subject linked in.
bool is_harness(const Symbol& symbol) {
  return (symbol.function.starts_with("tenure::") &&
          !starts_with_any(symbol.function, {"tenure::impl", "tenure::heap_subject"})) ||
         starts_with_any(symbol.function, {"fuzzer::", "LLVMFuzzer", "fmt::", "rc::"}) ||
         symbol.function == "main" || symbol.function == "_start";
}

bool only_waits_or_gives_up(const std::string& function) {
  static const std::set<std::string> words{"abort", "acquire", "assert",   "die",   "fail",
                                           "fatal", "lock",    "mutex",    "panic", "park",
                                           "sleep", "spin",    "spinlock", "wait",  "yield"};
  return std::ranges::any_of(words_in(function),
                             [](const std::string& word) { return words.contains(word); });
}

}  // namespace

std::set<std::string> words_in(std::string_view text) {
  std::string spaced;
  for (char before = ' '; const unsigned char c : text) {
    if (std::isupper(c) != 0 && std::islower(before) != 0) spaced += ' ';
    spaced += std::isalpha(c) != 0 ? static_cast<char>(std::tolower(c)) : ' ';
    before = static_cast<char>(c & 0x7f);
  }
  std::istringstream stream(spaced);
  return {std::istream_iterator<std::string>(stream), {}};
}

bool is_system_library(std::string_view path) {
  return starts_with_any(
      path.substr(path.rfind('/') + 1),
      {"libc.so", "libm.so", "libpthread", "libstdc++", "libc++", "libgcc_s", "libfmt", "libasan",
       "libubsan", "libclang_rt", "ld-linux", "linux-vdso", driver_host});
}

std::vector<Frame> subject_frames(const Stack& stack, const Board& board, const SubjectSpec& spec) {
  // The subject can write to the board too.
  const std::vector calls(stack.calls.begin(),
                          stack.calls.begin() + std::min(stack.depth.load(), stack.calls.size()));
  const auto module_of = [&](const Stack::Call& call) -> std::string {
    if (call.module == 0) return spec.runs_in_fuzzer() ? spec.program : "";
    const auto& path = board.modules[call.module % board.modules.size()];
    const std::string module(path.data(), strnlen(path.data(), path.size()));
    return is_system_library(module) ? "" : module;
  };
  std::map<std::string, std::set<std::uint64_t>> offsets;
  for (const Stack::Call& call : calls) {
    offsets[module_of(call)].insert({call.offset, call.function - 1});
  }
  offsets.erase("");
  std::map<std::string, std::map<std::uint64_t, InlineChain>> chains;
  for (const auto& [module, wanted] : offsets) chains[module] = look_up(module, wanted);

  // In the program, a sanitizer's stand-ins for the C library have its names, and no lines.
  const bool program_has_lines = std::ranges::any_of(chains[spec.program], [](const auto& each) {
    return !each.second.back().source.empty() && !is_runtime(each.second.back());
  });

  std::vector<Frame> frames;
  for (const Stack::Call& call : calls) {
    // What lies beyond the harness is only a collection that it was looking at.
    if (call.module == 0 && !spec.runs_in_fuzzer()) break;
    const std::string module = module_of(call);
    if (module.empty()) continue;
    InlineChain chain = chains[module][call.offset];
    Symbol& outermost = chain.back();
    if (call.module == 0) {
      if (is_harness(outermost)) break;
      if (!spec.library.empty() || (program_has_lines && outermost.source.empty())) continue;
    }
    // In a stripped file, addr2line gives the name of some earlier function that is exported.
    const bool borrowed = outermost.source.empty() &&
                          outermost.function == chains[module][call.function - 1].back().function;
    if (outermost.function.empty() || borrowed) {
      outermost.function = outermost.whole =
          fmt::format("{}+{:#x}", file_name(module), call.function);
    }
    for (const Symbol& symbol : chain) {
      if (is_runtime(symbol) || symbol.function.empty()) continue;
      frames.push_back({symbol.function, file_name(symbol.source), symbol.whole,
                        &symbol != &outermost, &call == calls.data()});
    }
  }
  return frames;
}

std::string place_of(const std::vector<Frame>& frames, std::string Frame::*name) {
  if (frames.empty()) return "";
  const auto caller = std::ranges::find_if_not(frames, only_waits_or_gives_up, &Frame::function);
  const bool is_helper = caller != frames.begin() && caller != frames.end();
  return "in " + frames[0].*name + (is_helper ? " from " + (*caller).*name : "");
}

}  // namespace tenure

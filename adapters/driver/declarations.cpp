#include "declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace tenure::driver {
namespace {

// What follows a declaration's first word.
enum class Takes : std::uint8_t { nothing, name, name_and_word, words, text, name_and_text };

struct Kind {
  std::string_view word;
  Takes takes = Takes::nothing;
  std::string_view options{};
  std::string_view needs{};  // a declaration of each of these kinds, with the same name if any
};

constexpr std::array kinds{
    Kind{"new", Takes::name},
    Kind{"load"},
    Kind{"store"},
    Kind{"fill"},
    Kind{"filled"},
    Kind{"full"},
    Kind{"slots"},
    Kind{"look"},
    Kind{"type", Takes::name_and_word, "refs bytes weak entries clearing"},
    Kind{"way", Takes::name, "holders values index"},
    Kind{"copy"},
    Kind{"resize", Takes::nothing, "holders"},
    Kind{"hash"},
    Kind{"minor"},
    Kind{"step"},
    Kind{"after"},
    Kind{"knob", Takes::name_and_word, "when"},
    Kind{"action", Takes::name, "on"},
    Kind{"verify"},
    Kind{"thread", Takes::name},
    Kind{"root", Takes::name, "discipline", "read unroot"},
    Kind{"read", Takes::name, "", "root"},
    Kind{"unroot", Takes::name, "", "root"},
    Kind{"weak_root", Takes::nothing, "clearing", "weak_read"},
    Kind{"weak_read", Takes::nothing, "", "weak_root"},
    Kind{"store_weak", Takes::nothing, "", "load_weak"},
    Kind{"load_weak", Takes::nothing, "", "store_weak"},
    Kind{"load_key", Takes::nothing, "", "store_weak"},
    Kind{"finalize", Takes::nothing, "holders"},
    Kind{"finalizable", Takes::nothing, "", "finalize"},
    Kind{"usage", Takes::words},
    Kind{"traits", Takes::words},
    Kind{"targets", Takes::words},
    Kind{"phases", Takes::words, "", "usage"},
    Kind{"promise", Takes::nothing, "collections stale"},
    Kind{"about", Takes::text},
    Kind{"syntax", Takes::name_and_text},
};

bool has_name(Takes takes) {
  return takes == Takes::name || takes == Takes::name_and_word || takes == Takes::name_and_text;
}

void read_words(Declaration& declaration, const Kind& kind) {
  const std::string rest = declaration.rest();
  for (const std::string_view word : split(rest, ' ')) {
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos) {
      declaration.words.emplace_back(word);
    } else if (std::ranges::count(split(kind.options, ' '), word.substr(0, equals)) == 0) {
      declaration.refuse(fmt::format("{} is no option of `{}`", in_quotes(word), kind.word));
    } else {
      declaration.options.emplace(word.substr(0, equals), word.substr(equals + 1));
    }
  }
  const std::size_t wanted = kind.takes == Takes::name_and_word ? 1 : 0;
  if (kind.takes != Takes::words && declaration.words.size() != wanted) {
    declaration.refuse(declaration.words.size() < wanted ? "it lacks a word"
                                                         : "it has a word too many");
  }
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    if (end != start) parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

std::optional<std::uint64_t> number_in(std::string_view word) {
  std::uint64_t number = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || stop != word.data() + word.size()) return std::nullopt;
  return number;
}

std::string in_quotes(std::string_view line) {
  constexpr std::size_t most = 120;
  std::string start(line.substr(0, most));
  std::ranges::replace_if(
      start, [](char each) { return each < ' ' || each > '~'; }, '?');
  return fmt::format("'{}{}'", start, line.size() > most ? "…" : "");
}

std::string Declaration::rest() const {
  const std::size_t head = text.find(name, text.find(kind) + kind.size()) + name.size();
  return text.substr(std::min(text.find_first_not_of(' ', head), text.size()));
}

std::string_view Declaration::option(std::string_view key) const {
  const auto found = options.find(key);
  return found != options.end() ? std::string_view(found->second) : "";
}

void Declaration::refuse(std::string_view why) const {
  throw Unusable(fmt::format("it declares {}, but {}", in_quotes(text), why));
}

void Declarations::add(const std::string& text) {
  constexpr std::size_t most = 4096;  // far more than subject.h has room for
  Declaration declaration{all_.size(), text};
  if (all_.size() == most) declaration.refuse("`ready` is long overdue");
  const std::vector<std::string_view> words = split(text, ' ');
  const auto* kind = std::ranges::find(kinds, words.empty() ? "" : words[0], &Kind::word);
  if (kind == kinds.end()) declaration.refuse("no declaration starts like that");
  declaration.kind = kind->word;
  if (has_name(kind->takes)) {
    if (words.size() < 2) declaration.refuse("it lacks a name");
    declaration.name = words[1];
  }
  if (kind->takes != Takes::text && kind->takes != Takes::name_and_text)
    read_words(declaration, *kind);
  if (kind->word != "knob" && find(kind->word, declaration.name) != nullptr)
    declaration.refuse("it has done so before");
  all_.push_back(std::move(declaration));
}

void Declarations::require_whole() const {
  for (const std::string_view each :
       split("new bytes,new refs,load,store,fill,full,slots,look", ',')) {
    const std::vector<std::string_view> words = split(each, ' ');
    if (find(words[0], words.size() > 1 ? words[1] : "") == nullptr)
      throw Unusable(fmt::format("it does not declare `{}`, which every driver needs", each));
  }
  for (const Declaration& each : all_) {
    for (const auto needed : split(std::ranges::find(kinds, each.kind, &Kind::word)->needs, ' ')) {
      if (find(needed, each.name) == nullptr)
        each.refuse(fmt::format("that needs a `{}` too", needed));
    }
  }
}

const Declaration* Declarations::find(std::string_view kind, std::string_view name) const {
  const auto found = std::ranges::find_if(
      all_, [&](const Declaration& each) { return each.kind == kind && each.name == name; });
  return found != all_.end() ? &*found : nullptr;
}

std::vector<const Declaration*> Declarations::all(std::string_view kind) const {
  std::vector<const Declaration*> some;
  for (const Declaration& each : all_) {
    if (each.kind == kind) some.push_back(&each);
  }
  return some;
}

bool Declarations::operator==(const Declarations& other) const {
  return std::ranges::equal(all_, other.all_, {}, &Declaration::text, &Declaration::text);
}

}  // namespace tenure::driver

// A form's spelling, cut into the pieces that the reader and the printer go through.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tenure/scenario/statements.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure::text {

// A word, a symbol or an operand.
struct Piece {
  std::string_view text;
  std::optional<Operand> operand;
  bool after_space;
};

inline std::vector<Piece> cut_up(std::string_view rest) {
  std::vector<Piece> pieces;
  while (!rest.empty()) {
    const bool after_space = rest.front() == ' ';
    rest.remove_prefix(after_space ? 1 : 0);
    const auto* name = std::ranges::find(operand_names, rest.substr(0, rest.find('>') + 1));
    if (name != operand_names.end()) {
      pieces.push_back({*name, static_cast<Operand>(name - operand_names.begin()), after_space});
    } else {
      const std::size_t letters = prefix_of(rest, is_letter).size();
      pieces.push_back({rest.substr(0, std::max<std::size_t>(letters, 1)), {}, after_space});
    }
    rest.remove_prefix(pieces.back().text.size());
  }
  return pieces;
}

inline const std::vector<Piece>& pieces_of(Op op) {
  static const auto all = [] {
    std::array<std::vector<Piece>, forms.size()> cut;
    std::ranges::transform(forms, cut.begin(), cut_up, &Form::spelling);
    return cut;
  }();
  return all[static_cast<std::size_t>(op)];
}

}  // namespace tenure::text

// Draws any statement from the table alone: each operand from its domain, and often at an edge.
#pragma once

#include <optional>

#include "tenure/properties/generator/builder.hpp"
#include "tenure/properties/generator/domains.hpp"

namespace tenure::generator {

// Gives a step its operands, but for the variables that it names already. It has no type, way,
// kind of root or weakness. There is none if the subject lacks the statement, or if no variable is
// in the domain of an operand.
std::optional<Statement> draw(Builder& b, Statement statement);

// A common variable in the domain, or no_variable.
Variable any_in(Builder& b, Domain domain);
// Of a variable that has references.
std::uint32_t any_index(Builder& b, Variable holder);
Shape small_shape(Builder& b);
// It takes exactly this many bytes, if any shape does.
Shape shape_of_size(Builder& b, Bytes size);
Statement any_step(Builder& b);
// A `press` of up to about so many bytes.
Statement any_pressure(Builder& b, Bytes volume);
Statement any_setting(const Vocabulary::Knob& knob, Dice& dice);

// The clauses. Each leaves the statement as it is if the subject has none that suits it.
void give_type(Builder& b, Statement& statement);
void give_way(Builder& b, Statement& statement);
void give_root_kind(Builder& b, Statement& statement);
void give_entries(Builder& b, Statement& statement, std::uint64_t entries);

}  // namespace tenure::generator

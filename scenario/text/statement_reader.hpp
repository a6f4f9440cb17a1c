// The grammar of statements, as the statement table spells them.
#pragma once

#include "tenure/scenario/text/numbers.hpp"
#include "tenure/scenario/text/program.hpp"

namespace tenure::text {

// What follows `new`.
Shape read_shape(Scanner& in, const Constants& constants);

// Reads the statement that starts here.
void read_statement(Scanner& in, Program& program, const Constants& constants);

}  // namespace tenure::text

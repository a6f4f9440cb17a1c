// Every subject's process starts here. With no arguments it is the worker for subjects that were
// built without sanitizers. Otherwise the arguments are a sanitized program to become.
#include <unistd.h>

#include <cstdio>

#include "tenure/properties/search/case_source.hpp"
#include "tenure/properties/worker/debugger.hpp"
#include "tenure/properties/worker/keeper.hpp"
#include "tenure/properties/worker/serve.hpp"

int main(int argc, char** argv) {
  if (!tenure::is_debugged()) tenure::leave_keeper_behind();
  if (argc == 1) tenure::serve(tenure::read_case_source);
  execv(argv[1], argv + 1);
  std::perror(argv[1]);
  return 2;
}

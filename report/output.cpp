#include "tenure/report/output.hpp"

#include "tenure/properties/search/findings.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure::report {

void Reports::attempt(const std::function<void()>& write) {
  try {
    write();
  } catch (const Interrupted&) {
    status_ = exit_status(Conclusion::interrupted);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    say(stderr, "tenure: {}\n", error.what());
    status_ = exit_status(Conclusion::unchecked);
  }
}

}  // namespace tenure::report

#include "tenure/report/output.hpp"

#include "tenure/properties/search/findings.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure::report {

void Reports::attempt(const std::function<void()>& write) {
  try {
    write();
  } catch (const Interrupted&) {
    status_ = static_cast<int>(Conclusion::cut_short);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    say(stderr, "tenure: {}\n", error.what());
    status_ = static_cast<int>(Conclusion::unchecked);
  }
}

}  // namespace tenure::report

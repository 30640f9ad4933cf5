#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "io/compare/comparison.hpp"

namespace curlwave::cli {

int compare(const CompareOptions& options) {
  if (options.diff && io::fs::exists(*options.diff)) {
    throw InputError(options.diff->string() + " exists. Remove it, or give --diff another name.");
  }
  const io::Comparison comparison(options.a, options.b);
  const bool passes = comparison.passes(options.tolerance);
  say(comparison.table());
  say(fmt::format("{} at a tolerance of {:g}: {}", passes ? "same" : "different", options.tolerance,
                  comparison.verdict()));
  if (options.diff && !comparison.write_difference(*options.diff)) {
    say_aside("warning: --diff wrote nothing, since no two images are on the same points");
  }
  return passes ? kDone : kComparisonFailed;
}

}  // namespace curlwave::cli

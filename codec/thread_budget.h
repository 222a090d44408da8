#pragma once

namespace fovea {

/// Sets how many threads the numeric loops started from this thread may use, and returns that
/// number. 0 is one for each core.
int use_threads(int threads);

}  // namespace fovea

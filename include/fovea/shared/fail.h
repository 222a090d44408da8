#pragma once

#include <fmt/core.h>

#include <utility>

#include "fovea/error.h"

namespace fovea {

template <typename Kind = Error, typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Kind(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace fovea

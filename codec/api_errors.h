#pragma once

#include <exception>
#include <new>
#include <string>

#include "fovea/error.h"

namespace fovea {

/// Call it in a catch block at the edge of the public API. Callers know nothing of the libraries
/// behind it, so their exceptions become Error.
[[noreturn]] inline void rethrow_as_error() {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& foreign) {
    const std::string message = foreign.what();
    throw Error(message.substr(0, message.find('\n')));
  }
}

}  // namespace fovea

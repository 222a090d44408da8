#pragma once

#include <stdexcept>

namespace fovea {

/// A job that failed. The message is one line that names the cause, fit to show to a user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Settings that are out of range or contradict each other.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A job that the caller stopped.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

}  // namespace fovea

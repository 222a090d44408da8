#pragma once

#include <locale>
#include <string>

namespace fovea {

/// Of ASCII letters only.
inline std::string lower_case(std::string text) {
  std::use_facet<std::ctype<char>>(std::locale::classic())
      .tolower(text.data(), text.data() + text.size());
  return text;
}

}  // namespace fovea

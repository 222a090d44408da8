#include "tools/report/html.h"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

namespace fovea {

std::string html_escaped(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (std::string_view("<>&\"'").find(byte) == std::string_view::npos) {
      escaped += byte;
    } else {
      escaped += "&#" + std::to_string(byte) + ";";
    }
  }
  return escaped;
}

std::string png_data_url(std::string_view png) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string url = "data:image/png;base64,";
  url.append(Base64(png.data()), Base64(png.data() + png.size()));
  return url.append((3 - png.size() % 3) % 3, '=');
}

}  // namespace fovea

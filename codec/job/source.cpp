#include "codec/job/source.h"

namespace fovea {

const Contents& Source::contents() {
  if (!contents_) contents_.emplace(reader.demuxer(), salvage_);
  return *contents_;
}

std::vector<std::string> Source::notes() const {
  std::vector<std::string> all = reader.notes();
  all.insert(all.end(), track.notes.begin(), track.notes.end());
  all.insert(all.end(), predictor_notes.begin(), predictor_notes.end());
  return all;
}

}  // namespace fovea

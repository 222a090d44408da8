#pragma once

#include <optional>
#include <set>

#include "codec/input/demuxer.h"

namespace fovea {

/// The sample rate and channels that an AAC packet states in its own header, if it has one.
std::optional<int> adts_setup(const AVPacket& packet);

/// The streams that an input holds, known before any is written. Broadcast and disc formats tell
/// of a stream only where it begins, so such a file is read through. Of a pipe, the start must do.
class Contents {
 public:
  /// `opened` must outlive this.
  Contents(const Demuxer& opened, bool salvage);

  [[nodiscard]] const Demuxer& input() const { return whole_ ? *whole_ : opened_; }

  /// Whether its rate or channels change on the way. The stream then states the most channels.
  [[nodiscard]] bool changes_setup(const AVStream& stream) const {
    return changing_.contains(stream.index);
  }

 private:
  void find_changing_sound(bool salvage);

  const Demuxer& opened_;
  std::optional<Demuxer> whole_;
  std::set<int> changing_;
};

}  // namespace fovea

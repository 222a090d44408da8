#include "tools/batch.h"

#include <algorithm>
#include <map>

#include "codec/job/job.h"
#include "codec/output/container.h"
#include "codec/pending_file.h"
#include "codec/video_files.h"
#include "fovea/shared/fail.h"
#include "fovea/shared/text.h"

namespace fovea {
namespace {

namespace fs = std::filesystem;

void list_folder(const fs::path& folder, const fs::path& mirror, const fs::path& output_folder,
                 Batch& batch) {
  std::error_code error;
  const fs::directory_iterator listing(folder, error);
  if (error) {
    batch.items.push_back({folder,
                           mirror,
                           BatchItem::Status::kFailed,
                           {},
                           fmt::format("cannot read {}: {}", folder.string(), error.message())});
    return;
  }
  std::vector<fs::path> paths(begin(listing), end(listing));
  std::ranges::sort(paths);
  for (const fs::path& path : paths) {
    if (fs::equivalent(path, output_folder, error)) continue;
    const bool hidden = path.filename().string().starts_with('.');
    if (!hidden && fs::is_directory(fs::symlink_status(path, error))) {
      list_folder(path, mirror / path.filename(), output_folder, batch);
    } else if (!hidden && has_video_extension(path) && !fs::is_other(path, error)) {
      batch.items.push_back({path, mirror / path.filename()});
    } else {
      batch.passed_over.push_back(path);
    }
  }
}

/// "a.avi" becomes "a", but beside an "a.mov" it stays "a.avi", so that their outputs differ.
void drop_extensions(std::vector<BatchItem>& items) {
  const auto key = [](fs::path name) { return lower_case(name.replace_extension()); };
  std::map<std::string, int> uses;
  std::map<fs::path, fs::path> owners;
  for (const BatchItem& item : items) {
    ++uses[key(item.stem)];
    ++uses[lower_case(item.stem)];
    if (const auto [owner, added] = owners.emplace(item.stem, item.input); !added) {
      fail<UsageError>("{} and {} would have the same output", owner->second.string(),
                       item.input.string());
    }
  }
  for (BatchItem& item : items) {
    if (uses[key(item.stem)] == 1) item.stem.replace_extension();
  }
}

void encode_item(BatchItem& item, const Batch& batch, const EncodeSettings& settings,
                 const ProgressCallback& on_progress) {
  std::string extension = settings.container;
  if (extension.empty()) {
    const Demuxer input(item.input, settings.salvage);
    extension = container_name(best_container({input, settings.salvage}));
  }
  const fs::path output = fs::path(item.stem) += "." + extension;
  if (fs::exists(output)) {
    const Origin origin = settings.overwrite ? Origin::kOther : origin_of(output, item.input);
    if (origin != Origin::kOther) {
      item.result = {.output = output,
                     .input_bytes = static_cast<std::int64_t>(fs::file_size(item.input)),
                     .output_bytes = static_cast<std::int64_t>(fs::file_size(output))};
      if (origin == Origin::kSalvagedFromThisInput)
        item.result.notes = {"it was made with --salvage"};
      item.status = BatchItem::Status::kSkipped;
      return;
    }
    for (const BatchItem& other : batch.items) check_target(output, true, {&other.input, 1});
    if (!settings.overwrite) {
      fail("{} exists and was not made from this file; --overwrite replaces it", output.string());
    }
  }
  fs::create_directories(output.parent_path());
  item.result = encode(item.input, output, settings, on_progress);
  item.status = BatchItem::Status::kEncoded;
}

}  // namespace

Batch list_batch(const std::vector<fs::path>& inputs, const fs::path& output_folder) {
  std::error_code error;
  if (fs::exists(output_folder, error) && !fs::is_directory(output_folder, error)) {
    fail<UsageError>("{} is not a folder", output_folder.string());
  }
  Batch batch;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(input, output_folder, error)) {
      fail<UsageError>("the output folder must not be the input folder");
    }
    if (!fs::is_directory(input, error)) {
      batch.items.push_back({input, output_folder / input.filename()});
      continue;
    }
    // One folder is mirrored as the output folder; each of several, as a folder inside it.
    const fs::path name = inputs.size() > 1 ? fs::canonical(input).filename() : fs::path();
    list_folder(input, output_folder / name, output_folder, batch);
  }
  if (batch.items.empty()) fail("there is no video in {}", inputs.front().string());
  drop_extensions(batch.items);
  return batch;
}

void run_batch_item(BatchItem& item, const Batch& batch, const EncodeSettings& settings,
                    const ProgressCallback& on_progress) {
  if (item.status == BatchItem::Status::kFailed) return;
  try {
    encode_item(item, batch, settings, on_progress);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    item.status = BatchItem::Status::kFailed;
    item.error = error.what();
  }
}

}  // namespace fovea

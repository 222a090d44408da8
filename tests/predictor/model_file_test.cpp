#include "predictor/model_file.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/support.h"

namespace fovea::test {
namespace {

using testing::HasSubstr;

Model small_model() {
  return {"density", {{"weights", {1.5F, -2, 0}}, {"none", {}}}, {{"base", "itti"}}};
}

TEST(ModelFile, ComesBackAsItWasWritten) {
  const Model model = parse_model(serialize_model(small_model()));
  EXPECT_EQ(model.predictor, "density");
  EXPECT_EQ(model.arrays, small_model().arrays);
  EXPECT_EQ(model.labels, small_model().labels);
}

RC_GTEST_PROP(ModelFile, AnyChangedOrMissingByteIsNoticed, ()) {
  std::string bytes = serialize_model(small_model());
  const auto place = *rc::gen::inRange<std::size_t>(0, bytes.size());
  RC_ASSERT(!error_of([&] { parse_model(bytes.substr(0, place)); }).empty());
  bytes[place] = static_cast<char>(bytes[place] ^ *rc::gen::inRange(1, 256));
  RC_ASSERT(!error_of([&] { parse_model(bytes); }).empty());
}

TEST(ModelFile, ALaterVersionIsNamed) {
  std::string bytes = serialize_model(small_model());
  bytes[8] = 2;
  EXPECT_THAT(error_of([&] { parse_model(bytes); }), HasSubstr("format version 2"));
}

TEST(ModelFile, AnArrayOfTheWrongLengthIsNamed) {
  EXPECT_THAT(error_of([] { std::ignore = small_model().array("weights", 4); }),
              HasSubstr("'weights' has 3 values, not 4"));
}

}  // namespace
}  // namespace fovea::test

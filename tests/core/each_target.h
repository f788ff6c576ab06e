// Runs a test once on every instruction set that this processor has and the build compiled.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdint>
#include <string>

namespace ratecheck::test {

class EachTarget : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

inline auto Targets() { return testing::ValuesIn(hwy::SupportedAndGeneratedTargets()); }

inline std::string TargetName(const testing::TestParamInfo<std::int64_t>& target) {
  return hwy::TargetName(target.param);
}

}  // namespace ratecheck::test

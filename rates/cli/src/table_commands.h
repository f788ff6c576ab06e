// The commands that read a user's table. They write a report only if `out` names a folder.
#pragma once

#include "commands.h"
#include "ratecheck/fitting/fit.h"
#include "ratecheck/scaling/runs_table.h"

namespace ratecheck::rates {

struct FitFlags {
  std::vector<std::string> files = {};
  std::vector<Entries::Item> keys = {};
  // In their place, for the second curve of a comparison.
  std::vector<std::string> other_files = {};
  std::vector<std::string> other_conditions = {};
  ReportFolder out = {};
};

Reply FitTable(const FitFlags& flags, const CommonOptions& common);
Reply FitScaling(const RunsRequest& request, const ReportFolder& out, const CommonOptions& common);
Reply FitIsoflop(const RunsRequest& request, const ReportFolder& out, const CommonOptions& common);

}  // namespace ratecheck::rates

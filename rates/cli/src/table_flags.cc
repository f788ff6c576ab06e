#include <limits>
#include <memory>

#include "command_line.h"
#include "table_commands.h"

namespace ratecheck::rates {
namespace {

void AddKey(Command& command, const auto& key, const std::function<void(const std::string&)>& take,
            bool repeatable = false) {
  const Use use = key.name == "x" ? Use::kRequired : Use::kOptional;
  command.Option(
      Spelled({key.name}, Door::kFlags) + (key.name == "stderr_column" ? ",--stderr" : ""),
      key.value, key.meaning, take, repeatable ? Use::kRepeatable : use);
}

void AddOutputs(Command& command, ReportFolder& out, CommonOptions& common) {
  AddPlots(command, common);
  command.Option("--out", "DIR", "Write a report there", out);
  AddSeedAndThreads(command, common);
}

void AddFit(CommandLine& line, CommonOptions& common) {
  const auto flags = std::make_shared<FitFlags>();
  Command command = line.Add(
      "fit", "Find the rate in a table or a log, or judge a claim about it",
      {"ratecheck fit errors.csv --x h --y error --order 2",
       "ratecheck fit errors.csv --x level --y error --order 2 --levels 2",
       "ratecheck fit descent.csv --x k --y gap --expect 'O(0.9^k)'",
       "ratecheck fit seed-*.jsonl --x step --y loss --from 100 --plot loss.pdf",
       "ratecheck fit errors.csv --x h --y error --table latex",
       "ratecheck fit runs.csv --x n --y risk --seed-column seed --group method --out report",
       "ratecheck fit bench.json --x arg --y real_time --group family --expect 'Theta(n log n)'",
       "ratecheck fit runs.csv --x n --y risk --where method=a --compare faster --other-where "
       "method=b",
       "ratecheck fit runs.csv --x flops --y loss --floor fit",
       "python3 simulate.py | ratecheck fit --x 1 --y 2"},
      [flags, &common] { return FitTable(*flags, common); });
  command.Argument("files", "Tables, or - for standard input. Several are several seeds",
                   flags->files, Use::kOptional);
  const auto keep = [flags](const std::string& name) {
    return [=](const std::string& text) { flags->keys.emplace_back(name, Entry{text}); };
  };
  for (const TableKey& key : TableKeys())
    AddKey(command, key, keep(key.name), (key.traits & TableKey::kRepeatable) != 0);
  for (const ClaimKey& key : ClaimKeys()) {
    if (FindTableKey(key.name) == nullptr) AddKey(command, key, keep(key.name));
  }
  command.Option("--other", "FILE", "For --compare: the other curve's table", flags->other_files);
  command.Option("--other-where", "CONDITION", "Its rows, in place of --where",
                 flags->other_conditions);
  AddJunit(command, common);
  AddTable(command, common, "the convergence table");
  AddOutputs(command, flags->out, common);
}

void AddRuns(Command& command, RunsRequest& request) {
  command.Argument("file", "A table with one run a row, or - for standard input", request.file);
  command.Option("--y", "COLUMN", "The loss", request.loss, Use::kRequired);
  for (const char* name : {"where", "decimal", "encoding"}) {
    const TableKey& key = *FindTableKey(name);
    const auto read = [&](const std::string& text) {
      key.read(text, Spelled({key.name}, Door::kFlags), request.table);
    };
    AddKey(command, key, read, (key.traits & TableKey::kRepeatable) != 0);
  }
}

void AddScaling(CommandLine& line, CommonOptions& common) {
  const auto request = std::make_shared<RunsRequest>();
  const auto out = std::make_shared<ReportFolder>();
  Command command =
      line.Add("scaling", "Fit loss = E + A N^-alpha + B D^-beta to training runs",
               {"ratecheck scaling runs.csv --params params --tokens tokens --y loss",
                "ratecheck scaling runs.csv --params N --compute flops --y loss --drop-highest 5"},
               [request, out, &common] { return FitScaling(*request, *out, common); });
  command.Option("--params", "COLUMN", "N, the model's size", request->size, Use::kRequired);
  command.Option("--tokens", "COLUMN", "D, the amount of data", request->tokens);
  command.Option("--compute", "COLUMN", "C, if D is to be C / (6 N)", request->compute);
  command.Count("--drop-highest", "Leave out so many highest losses, with a note",
                request->drop_highest, 0, std::numeric_limits<int>::max());
  AddRuns(command, *request);
  AddOutputs(command, *out, common);
}

void AddIsoflop(CommandLine& line, CommonOptions& common) {
  const auto request = std::make_shared<RunsRequest>();
  const auto out = std::make_shared<ReportFolder>();
  Command command =
      line.Add("isoflop", "Find the best size in each compute budget, and how it grows",
               {"ratecheck isoflop runs.csv --compute budget --x tokens --y loss --out report"},
               [request, out, &common] { return FitIsoflop(*request, *out, common); });
  command.Option("--compute", "COLUMN", "The budget", request->compute, Use::kRequired);
  command.Option("--x", "COLUMN", "What varies within a budget: tokens or parameters",
                 request->size, Use::kRequired);
  AddRuns(command, *request);
  AddOutputs(command, *out, common);
}

}  // namespace

void AddTableCommands(CommandLine& line, CommonOptions& common) {
  for (const auto add : {AddFit, AddScaling, AddIsoflop}) add(line, common);
}

}  // namespace ratecheck::rates

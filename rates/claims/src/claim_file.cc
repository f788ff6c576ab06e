#include <algorithm>
#include <set>

#include "ratecheck/claims/prediction.h"
#include "ratecheck/input/errors.h"
#include "spec_reader.h"

namespace ratecheck::rates {
namespace {

OtherCurve ReadOther(const TomlTable& table, const SpecReader& reader) {
  table.AllowOnly({"experiment", "parameters", "method"});
  OtherCurve other = reader.ReadChanges(table);
  if (!table.Has("method")) return other;
  const Method method = ParseMethod(table.Text("method"), table.Where("method"));
  other.source->Require(method, table.Where("method"));
  other.solved = method == Method::kSolve;
  return other;
}

// A claim that is like another keeps that one's predictions only for the quantities that it names.
void ReadBase(const TomlTable& table, ClaimSpec& claim, const SpecReader& reader) {
  const Layer own = reader.ReadLayer(table);
  claim.base.values.Override(own.values);
  std::erase_if(claim.base.predictions, [&](const PredictionSpec& inherited) {
    return table.Has("predict") && !table.Table("predict").Has(inherited.quantity);
  });
  ApplyChanges(own.predictions, claim.base.predictions);
  if (claim.base.predictions.empty()) {
    Reject(claim.where, "the claim predicts nothing; add a table such as [claim.predict.{}]",
           claim.source->quantities.empty() ? "gap" : claim.source->quantities[0].name);
  }
}

void ReadSolver(const TomlTable& table, ClaimSpec& claim, const SpecReader& reader) {
  if (!table.HasTable("solver")) {
    if (!table.FlagOr("solver", true)) claim.solver.reset();
    if (table.FlagOr("solver", false))
      Reject(table.Where("solver"), "give the solver its sizes, as in solver.sizes = [...]");
    return;
  }
  if (claim.method == Method::kSolve)
    Reject(table.Where("solver"),
           "with method = \"solve\" the budgets are the solver's; remove one");
  for (const Source* source : {claim.source, claim.other ? claim.other->source : claim.source}) {
    if (source->solved_quantities() == 0)
      Reject(table.Where("solver"), "{} has no solver; remove this table", source->name);
  }
  const TomlTable solver = table.Table("solver");
  solver.AllowOnly(WithLayerKeys({"sizes", "agreement"}));
  claim.solver = {ReadSizes(solver), reader.ReadLayer(solver)};
  if (!solver.Has("agreement")) return;
  solver.Table("agreement").AllowOnly({"sizes", "replicates"});
  claim.solver->agreement = reader.ReadBudget(solver.Table("agreement"));
}

void ReadClaim(const TomlTable& table, SourceSet& sources, ClaimSpec& claim) {
  SpecReader reader(claim, sources);
  claim.record.statement = table.Text("statement");
  claim.record.corrects.reset();
  if (table.Has("corrects")) claim.record.corrects = table.Text("corrects");
  ReadOwnSource(table, sources, claim);
  reader.ReadSubject(table);
  if (table.Has("assumes")) claim.assumptions = table.List("assumes");
  ReadStanding(table, claim);
  if (table.Has("other")) claim.other = ReadOther(table.Table("other"), reader);
  if (table.Has("search")) claim.search = ReadSearch(table, claim);
  for (const std::string& name : table.Table("observe").Keys())
    CheckOwnName(name, table.Table("observe").Where(name));
  claim.observed.Override(ReadEntries(table.Table("observe")));

  reader.AllowOnlyQuantities(table.Table("ceilings"), {"diverged"});
  if (table.Has("ceilings")) claim.ceilings = ReadEntries(table.Table("ceilings"));

  ReadBase(table, claim, reader);
  reader.ReadBudgets(table);
  ReadSolver(table, claim, reader);
  if (claim.method == Method::kSolve) claim.solver.reset();
  if (claim.solver && !claim.second_sweep.empty()) {
    Reject(claim.where,
           "a claim in two variables has one method; remove solver, and to use the solver add "
           "method = \"solve\"");
  }
}

// A control that sets a searched name runs at that value, and so has no best value to predict.
void FixWhatTheControlSets(ClaimSpec& control) {
  SearchSpec& search = *control.search;
  const auto is_set = [&](const SearchedKey& key) {
    return control.control_changes.values.Has(key.name);
  };
  if (search.until && is_set(search.keys[0])) {
    Reject(control.where,
           "the claim is about the least {}, so its control cannot set that; change something else",
           search.keys[0].name);
  }
  std::vector<Layer*> layers = {&control.base};
  for (auto& budget : control.budgets) layers.push_back(&budget.second.changes);
  if (control.solver) layers.push_back(&control.solver->changes);
  for (std::size_t k = 0; k < search.keys.size(); ++k) {
    if (!is_set(search.keys[k])) continue;
    for (Layer* layer : layers)
      std::erase_if(layer->predictions,
                    [&](const PredictionSpec& p) { return p.quantity == search.Result(k); });
    if (control.base.predictions.empty() && control.control_changes.predictions.empty()) {
      Reject(
          control.where,
          "the control sets {}, which leaves it nothing to predict; predict another quantity too",
          search.keys[k].name);
    }
  }
  std::erase_if(search.keys, is_set);
  if (search.keys.empty()) control.search.reset();
}

ClaimSpec ControlOf(const ClaimSpec& claim, const ClaimSpec& own) {
  ClaimSpec control = claim;
  control.record.id = own.record.id;
  control.where = own.where;
  control.record.control_of = claim.record.id;
  control.record.statement = own.record.statement;
  control.record.remark = own.record.remark;
  control.record.corrects.reset();
  control.record.kind.reset();
  control.record.quote.reset();
  control.control_evidence = own.control_evidence;
  if (own.control_evidence.drops_solver) control.solver.reset();
  if (control.other) control.other->parameters.Override(own.control_evidence.other_parameters);
  control.record.expected = Verdict::kRefuted;
  control.control_changes = own.control_changes;
  if (control.search) FixWhatTheControlSets(control);
  return control;
}

ControlEvidence ReadControlEvidence(const TomlTable& table, const ClaimSpec& claim,
                                    const SpecReader& reader) {
  ControlEvidence evidence{.drops_solver = !table.FlagOr("solver", true)};
  if (!table.Has("other")) return evidence;
  if (!claim.other) Reject(table.Where("other"), "its claim has no second curve; remove other");
  table.Table("other").AllowOnly({"parameters"});
  evidence.other_parameters =
      reader.ReadChanges(table.Table("other"), claim.other->source).parameters;
  return evidence;
}

ClaimSpec ReadControl(const TomlTable& table, const SourceSet& sources, ClaimSpec claim) {
  table.AllowOnly(WithLayerKeys({"id", "statement", "remark", "solver", "other"}));
  const SpecReader reader(claim, sources);
  const Layer changes = reader.ReadLayer(table);
  const ControlEvidence evidence = ReadControlEvidence(table, claim, reader);
  if (changes.values.items().empty() && changes.predictions.empty() &&
      evidence.other_parameters.items().empty()) {
    Reject(table.Where(),
           "the control is the same as its claim; give it a wrong prediction or "
           "parameters that break an assumption");
  }
  return ControlOf(claim, {.record = {.id = table.Text("id"),
                                      .statement = table.Text("statement"),
                                      .remark = table.TextOr("remark", "")},
                           .where = table.Where(),
                           .control_changes = changes,
                           .control_evidence = evidence});
}

// What a figure takes from a claim that it is like.
ClaimSpec RunsOf(const ClaimSpec& claim, const TomlTable& figure) {
  if (!claim.second_sweep.empty() && !(figure.Has("sweep") && figure.Has("budget")))
    Reject(figure.Where("like"),
           "that claim sweeps two names; give the figure its own sweep and budget");
  return {.record = {.paper = claim.record.paper, .source = claim.record.source},
          .source = claim.source,
          .sweep = claim.sweep,
          .method = claim.method,
          .search = claim.search,
          .base = {claim.base.values},
          .budgets = claim.budgets};
}

class FileReader {
 public:
  FileReader(const TomlTable& file, SourceSet& sources)
      : paper_(file.TextOr("paper", "")), sources_(sources) {}

  void AddClaim(const TomlTable& table) {
    RejectLooseTableKeys(table);
    table.AllowOnly(WithLayerKeys(
        {"id",         "like",    "source",   "statement",  "remark",  "expect",  "corrects",
         "experiment", "command", "file",     "quantities", "timeout", "depends", "random",
         "sweep",      "assumes", "ceilings", "other",      "observe", "search",  "solver",
         "budget",     "control", "kind",     "quote",      "method"}));
    ClaimSpec claim = Begin(table, false);
    ReadClaim(table, sources_, claim);
    if (claim.record.corrects &&
        Earlier(table, "corrects", false).record.expected != Verdict::kRefuted) {
      Reject(table.Where("corrects"),
             "{} is not expected to be refuted, so there is nothing to correct",
             *claim.record.corrects);
    }
    std::vector<ClaimSpec> controls;
    for (const TomlTable& control : table.Tables("control"))
      controls.push_back(ReadControl(control, sources_, claim));
    if (controls.empty() && claim.record.expected == Verdict::kHolds) {
      controls = InheritedControls(claim, table.TextOr("like", ""));
    }
    CheckNamesAreUsed(claim, controls, used_);
    Add(claim);
    for (const ClaimSpec& control : controls) Add(control);
  }

  void AddFigure(const TomlTable& table) {
    ClaimSpec figure = Begin(table, true);
    ReadFigure(table, sources_, figure);
    CheckNamesAreUsed(figure, {}, used_);
    Add(figure);
  }

  [[nodiscard]] const std::vector<ClaimSpec>& specs() const { return specs_; }

 private:
  [[nodiscard]] const ClaimSpec& Earlier(const TomlTable& table, const char* key,
                                         bool or_figure) const {
    std::vector<std::string> ids;
    for (const ClaimSpec& spec : specs_) {
      if (!spec.record.control_of.empty() || (spec.figure && !or_figure)) continue;
      if (spec.record.id == table.Text(key)) return spec;
      ids.push_back(spec.record.id);
    }
    Reject(table.Where(key), "{} must name one that comes earlier in this file: {}", key,
           Unknown(or_figure ? "claim or figure" : "claim", table.Text(key), ids));
  }

  [[nodiscard]] ClaimSpec Begin(const TomlTable& table, bool figure) const {
    ClaimSpec spec =
        table.Has("like") ? Earlier(table, "like", figure) : ClaimSpec{.record = {.paper = paper_}};
    if (figure && !spec.figure) spec = RunsOf(spec, table);
    spec.record.id = table.Text("id");
    spec.where = table.Where();
    spec.record.source = table.TextOr("source", spec.record.source);
    spec.record.remark = table.TextOr("remark", "");
    return spec;
  }

  [[nodiscard]] std::vector<ClaimSpec> InheritedControls(const ClaimSpec& claim,
                                                         const std::string& model) const {
    std::vector<ClaimSpec> controls;
    for (const ClaimSpec& spec : specs_) {
      if (model.empty() || spec.record.control_of != model) continue;
      controls.push_back(ControlOf(claim, spec));
      controls.back().record.id =
          claim.record.id + '/' + spec.record.id.substr(spec.record.id.rfind('/') + 1);
    }
    if (controls.empty()) {
      Reject(claim.where,
             "the claim has no control, so nothing shows that its check can fail; add "
             "a [[claim.control]] with an id, a statement and a wrong prediction");
    }
    return controls;
  }

  void Add(const ClaimSpec& spec) {
    if (!ids_.insert(spec.record.id).second)
      Reject(spec.where, "the id '{}' is already taken", spec.record.id);
    specs_.push_back(spec);
  }

  std::string paper_;
  SourceSet& sources_;
  std::vector<ClaimSpec> specs_;
  std::set<std::string> ids_;
  std::set<std::string> used_;
};

}  // namespace

ClaimFile ReadClaimFile(const TomlTable& file, const std::string& name, SourceSet& sources) {
  FileReader reader(file, sources);
  const std::vector<std::string> of_a_page = {"page",    "open",  "statement", "citation",
                                              "summary", "topic", "read_in"};
  std::vector<std::string> keys = {"format", "paper", "claim", "figure"};
  Append(keys, of_a_page);
  file.AllowOnly(keys);
  for (const TomlTable& table : file.Tables("claim")) reader.AddClaim(table);
  for (const TomlTable& table : file.Tables("figure")) reader.AddFigure(table);
  ClaimFile parsed{reader.specs()};
  if (std::ranges::any_of(of_a_page, [&](const std::string& key) { return file.Has(key); }))
    parsed.paper = ReadPaper(file);
  if (parsed.claims.empty() && !parsed.paper) Reject(name, "it has no [[claim]]");
  return parsed;
}

}  // namespace ratecheck::rates

#include "ratecheck/running/jobs.h"

#include <fmt/format.h>

#include <stdexcept>

#include <cstdlib>
#include "ratecheck/input/text.h"
#include "ratecheck/running/cache.h"

namespace ratecheck::rates {
namespace {

// Each field comes after its length and a colon.
std::string Packed(const std::vector<std::string>& fields) {
  std::string bytes;
  for (const std::string& field : fields) bytes += fmt::format("{}:{}", field.size(), field);
  return bytes;
}

std::vector<std::string> Unpacked(const std::string& bytes) {
  std::vector<std::string> fields;
  for (std::size_t at = 0; at < bytes.size(); at += fields.back().size()) {
    const std::size_t length = std::strtoull(&bytes[at], nullptr, 10);
    fields.push_back(bytes.substr(at = bytes.find(':', at) + 1, length));
  }
  return fields;
}

// The shortest digits that fmt gives a double are read back as the same one.
std::string EncodeSetup(const Setup& setup) {
  std::vector<std::string> fields = {setup.source->Identity(),
                                     setup.method == Method::kSolve ? "solve" : "simulate"};
  for (const auto& [name, value] : setup.parameters)
    Append(fields,
           {name, std::holds_alternative<double>(value) ? "number" : "text", ToText(value)});
  return Packed(fields);
}

Setup DecodeSetup(const std::vector<std::string>& fields, const SourceSet& sources) {
  Setup setup{sources.WithIdentity(fields[0]), {}, ParseMethod(fields[1], "")};
  if (setup.source == nullptr) throw std::runtime_error("its claim files are not those of rank 0");
  for (std::size_t k = 2; k < fields.size(); k += 3)
    setup.parameters[fields[k]] =
        fields[k + 1] == "text" ? Parameter(fields[k + 2]) : *PlainNumber(fields[k + 2]);
  return setup;
}

}  // namespace

std::string EncodeJob(const Job& job, std::uint64_t seed, const std::vector<std::string>& keys) {
  return Packed({std::to_string(seed), std::to_string(job.first), std::to_string(job.count),
                 Packed(Mapped(*job.setups, EncodeSetup)), Packed(keys)});
}

// A reply begins with the kind of its failure, or with an empty field.
std::string AnswerJob(const std::string& request,
                      const std::function<const SourceSet&()>& sources) {
  try {
    const std::vector<std::string> job = Unpacked(request);
    const Replicates replicates{std::stoull(job[0]), std::stoull(job[1]), std::stoull(job[2])};
    const std::vector<Setup> setups = Mapped(Unpacked(job[3]), [&](const std::string& own) {
      return DecodeSetup(Unpacked(own), sources());
    });
    if (Mapped(setups, [&](const Setup& setup) { return CacheKey(setup, replicates.seed); }) !=
        Unpacked(job[4])) {
      throw std::runtime_error(
          "it has another build, instruction set, data or program than rank 0; use nodes of one "
          "kind that share their files");
    }
    std::vector<std::string> reply = {""};
    for (const std::vector<Outcome>& of_setup : setups[0].engine().run(setups, replicates)) {
      reply.push_back(Packed(Mapped(of_setup, [](const Outcome& values) {
        return std::string(reinterpret_cast<const char*>(values.data()),
                           sizeof(double) * values.size());
      })));
    }
    return Packed(reply);
  } catch (const RunFailure& failure) {
    return Packed({"run", failure.what()});
  } catch (const std::exception& failure) {
    return Packed({"other", failure.what()});
  }
}

Outcomes DecodeReply(const std::string& reply, int rank) {
  const std::vector<std::string> fields = Unpacked(reply);
  if (fields[0] == "run") throw RunFailure(fmt::format("rank {}: {}", rank, fields[1]));
  if (!fields[0].empty()) throw std::runtime_error(fmt::format("rank {}: {}", rank, fields[1]));
  return Mapped(std::span(fields).subspan(1), [](const std::string& of_setup) {
    return Mapped(Unpacked(of_setup), [](const std::string& bytes) {
      Outcome values(bytes.size() / sizeof(double));
      bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
      return values;
    });
  });
}

}  // namespace ratecheck::rates

// A script compiled for a machine with one accumulator, which holds a block of coordinates in
// registers. An operation then costs one load at most, and its dispatch is shared by the block.
#pragma once

#include <cstddef>
#include <vector>

#include "ratecheck/core/script.h"

namespace ratecheck::core {

struct Instruction {
  enum class Code : std::uint8_t {
    kLoad,
    kStore,
    kApply,         // op(accumulator, first, second).
    kApplySwapped,  // op(first, accumulator), for a difference or a quotient.
    kAddProduct,    // accumulator + first * second.
    kSubtractProduct,
  };

  Code code;
  Op op = Op::kCopy;
  std::size_t first = 0;  // Nodes, or 0 where none is read.
  std::size_t second = 0;
  std::size_t operands = 1;  // How many of these two are used.
};

struct VectorProgram {
  // A reduction needs all coordinates of its operand, so it ends one stage and begins the next.
  struct Stage {
    std::vector<std::size_t> reductions = {};
    std::vector<Instruction> once = {};  // What all coordinates share.
    std::vector<Instruction> each_block = {};
  };

  enum class Storage : std::uint8_t { kNone, kBlock, kArray };

  explicit VectorProgram(Script source);

  // The plain interpreter computes a table once before the run, and a scalar once in each step,
  // both in double precision.
  [[nodiscard]] bool IsTable(std::size_t node) const {
    return script.nodes[node].varies == kByCoordinate;
  }

  Script script;
  std::vector<Stage> stages;
  std::vector<Storage> storage;  // By node.
};

}  // namespace ratecheck::core

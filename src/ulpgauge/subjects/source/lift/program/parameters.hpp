// A function's parameters as the source has them, and how its ABI passes them.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "ulpgauge/subjects/source/lift/program/arguments.hpp"
#include "ulpgauge/subjects/source/lift/program/llvm.hpp"

namespace ulpgauge::lifter {

class Layouts {
public:
  /// A pointer of no type is taken to point to `usual_type`.
  Layouts(const llvm::DataLayout& data_layout, llvm::Type* usual_type, bool is_rust)
      : data_layout_(data_layout), usual_type_(usual_type), is_rust_(is_rust) {}

  const Layout* layout_of(const llvm::DIType* type);
  const Layout* layout_of(llvm::Type* type);

private:
  const Layout* array_of(const Layout* element, std::int64_t count);
  const Layout* array_layout(const llvm::DICompositeType& type);
  void add_members(Layout& layout, const llvm::DICompositeType& type);

  const llvm::DataLayout& data_layout_;
  llvm::Type* usual_type_;
  bool is_rust_;
  std::map<const llvm::DIType*, const Layout*> known_;
  std::deque<Layout> layouts_;
};

/// Where one argument of the IR comes from.
struct Passing {
  /// Into `regions`.
  std::size_t region = 0;
  std::int64_t offset = 0;
  /// Whether the argument is the address of that place, and not what it holds.
  bool is_address = false;
};

class Parameters {
public:
  /// Reads the debug information, or else the IR's own types and names.
  explicit Parameters(llvm::Function& function);
  Parameters(const Parameters&) = delete;
  Parameters& operator=(const Parameters&) = delete;

  /// The returned value and then the parameters.
  std::vector<Region> regions;
  /// One for each argument of the IR.
  std::vector<Passing> passing;

private:
  struct Variable {
    const llvm::DILocalVariable* variable = nullptr;
    std::int64_t offset = 0;
    /// Whether the value that it is tied to is its address.
    bool is_address = false;
  };

  void find_variables();
  [[nodiscard]] Variable holder_of(const llvm::Value& address, int depth) const;
  [[nodiscard]] Variable variable_of(const llvm::Value& value, int depth) const;
  void add(const llvm::Argument& argument);

  llvm::Function& function_;
  const llvm::DataLayout& data_layout_;
  Layouts layouts_;
  std::map<const llvm::Value*, Variable> variables_;
  std::map<const llvm::DILocalVariable*, std::size_t> region_numbers_;
};

/// The text of a module that defines `void name(const double* inputs, double* outputs)`, which
/// calls the function.
std::string adapter(const std::string& name, const llvm::Function& function,
                    const Parameters& parameters, const Arguments& arguments, Memory& memory,
                    const std::vector<ColumnGroup>& inputs,
                    const std::vector<ColumnGroup>& outputs);

} // namespace ulpgauge::lifter

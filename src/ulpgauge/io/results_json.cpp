#include "ulpgauge/io/results_json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/io/json_tree.hpp"
#include "ulpgauge/io/results_schema.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using Kind = JsonTree::Kind;
using schema::Presence;

/// Writes one record as an object.
class Writer {
public:
  template <class Record> static JsonTree tree_of(const Record& record) {
    Writer writer;
    schema::describe(record, writer);
    return std::move(writer.object_);
  }

  template <class T>
  void operator()(const char* key, const T& value, Presence presence = Presence::usual) {
    JsonTree member = tree_of(value);
    member.key = key;
    if (presence != Presence::rare || member.kind != Kind::null) {
      object_.children.push_back(std::move(member));
    }
  }
  void text_or_null(const char* key, const std::string& text) {
    (*this)(key, text.empty() ? std::nullopt : std::optional(text));
  }
  static void demand(bool /*holds*/, const char* /*cause*/) {}

private:
  static JsonTree tree_of(const std::string& text) { return {Kind::string, text}; }
  static JsonTree tree_of(bool value) { return {Kind::boolean, value ? "true" : "false"}; }
  static JsonTree tree_of(std::uint64_t count) { return {Kind::number, std::to_string(count)}; }
  static JsonTree tree_of(unsigned count) { return {Kind::number, std::to_string(count)}; }
  static JsonTree tree_of(Verdict verdict) { return tree_of(std::string(name_of(verdict))); }
  static JsonTree tree_of(Expectation expect) { return tree_of(std::string(name_of(expect))); }
  static JsonTree tree_of(double value) {
    return {std::isfinite(value) ? Kind::number : Kind::string,
            std::isnan(value) ? "nan" : fmt::format("{}", value == 0 ? 0 : value)};
  }
  static JsonTree tree_of(const Fields& fields) {
    JsonTree object{Kind::object};
    for (const auto& [key, text] : fields) {
      object.children.push_back({Kind::string, text, key});
    }
    return object;
  }
  template <class T> static JsonTree tree_of(const std::optional<T>& value) {
    return value ? tree_of(*value) : JsonTree{};
  }
  template <class T> static JsonTree tree_of(const std::vector<T>& values) {
    JsonTree array{Kind::array};
    for (const T& value : values) {
      array.children.push_back(tree_of(value));
    }
    return array;
  }

  JsonTree object_{Kind::object};
};

/// Reads one value, and knows where it is. Fields that the schema lacks are passed over.
class Reader {
public:
  Reader(const JsonTree& tree, std::string path) : tree_(tree), path_(std::move(path)) {}

  template <class Record> void read(Record& record) const {
    demand(tree_.kind == Kind::object, "expected an object");
    schema::describe(record, *this);
  }

  template <class T>
  void operator()(const char* key, T& value, Presence presence = Presence::usual) const {
    if (const std::optional<Reader> reader = member(key, presence)) {
      reader->read(value);
    }
  }
  void text_or_null(const char* key, std::string& text) const {
    std::optional<std::string> value;
    (*this)(key, value);
    text = value.value_or("");
  }
  void demand(bool holds, const char* cause) const {
    if (!holds) {
      throw InputError(path_, cause);
    }
  }

private:
  [[nodiscard]] std::optional<Reader> member(const char* key, Presence presence) const {
    const auto found = std::find_if(tree_.children.begin(), tree_.children.end(),
                                    [&](const JsonTree& child) { return child.key == key; });
    if (found != tree_.children.end()) {
      return Reader(*found, fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key));
    }
    if (presence == Presence::required) {
      throw InputError(path_, fmt::format("the field {} is missing", quote(key)));
    }
    return std::nullopt;
  }

  template <class Number> bool parse(Number& value) const {
    const char* const end = tree_.text.data() + tree_.text.size();
    const auto [stop, failure] = std::from_chars(tree_.text.data(), end, value);
    return failure == std::errc() && stop == end;
  }
  template <class Count> void read_count(Count& count) const {
    demand(tree_.kind == Kind::number && parse(count), "expected a whole number, 0 or more");
  }
  template <class Parser> auto read_name(Parser parser) const {
    demand(tree_.kind == Kind::string, "expected a string");
    return at_place(path_, [&] { return parser(tree_.text); });
  }

  void read(std::uint64_t& count) const { read_count(count); }
  void read(unsigned& count) const { read_count(count); }
  void read(Verdict& verdict) const { verdict = read_name(parse_verdict); }
  void read(Expectation& expect) const { expect = read_name(parse_expectation); }
  void read(std::string& text) const {
    demand(tree_.kind == Kind::string, "expected a string");
    text = tree_.text;
  }
  void read(bool& value) const {
    demand(tree_.kind == Kind::boolean, "expected true or false");
    value = tree_.text == "true";
  }
  void read(double& value) const {
    const bool is_word = tree_.text == "inf" || tree_.text == "-inf" || tree_.text == "nan";
    demand((tree_.kind == Kind::number || is_word) && parse(value), "expected a number or \"inf\"");
  }
  void read(Fields& fields) const {
    demand(tree_.kind == Kind::object, "expected an object");
    for (const JsonTree& child : tree_.children) {
      if (child.kind != Kind::string) {
        throw InputError(path_, fmt::format("expected a string for {}", quote(child.key)));
      }
      fields.emplace_back(child.key, child.text);
    }
  }
  template <class T> void read(std::optional<T>& value) const {
    if (tree_.kind != Kind::null) {
      value = T{};
      read(*value);
    }
  }
  template <class T> void read(std::vector<T>& values) const {
    demand(tree_.kind == Kind::array, "expected a list");
    for (const JsonTree& child : tree_.children) {
      const Reader reader(child, fmt::format("{}[{}]", path_, values.size()));
      reader.read(values.emplace_back());
    }
  }

  const JsonTree& tree_;
  std::string path_;
};

} // namespace

std::string to_json(const Results& results) { return print_json(Writer::tree_of(results)) + '\n'; }

std::string to_json(const ClaimResult& claim) { return print_json(Writer::tree_of(claim)) + '\n'; }

Results results_from_json(std::string_view json, const std::string& file) {
  const std::string place = printable(file);
  if (json.size() > max_results_bytes) {
    throw InputError(place, fmt::format("larger than the limit of {} bytes", max_results_bytes));
  }
  const JsonTree tree = parse_json(json, place);
  Results results;
  at_place(place, [&] { Reader(tree, "").read(results); });
  for (ClaimResult& claim : results.claims) {
    claim.kernel = claim.kernel.empty() ? results.kernel : claim.kernel;
    claim.format = claim.format.empty() ? results.format : claim.format;
  }
  return results;
}

} // namespace ulpgauge

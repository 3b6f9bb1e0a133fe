#include "ulpgauge/io/results_json.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ulpgauge/io/results_schema.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using Json = nlohmann::ordered_json;
using json::Presence;

constexpr std::size_t max_depth = 32;

/// Keeps the document's memory to a few times its text. What `to_json` writes is always within
/// this, since its indentation and keys alone take more than 8 bytes a value.
constexpr std::size_t max_values(std::string_view text) { return 4'000'000 + text.size() / 8; }

/// Builds a document from the parser's events. The library's own builder has no limits, accepts a
/// repeated key, and takes quadratic time over a witness with thousands of inputs.
class Builder {
public:
  static Json parse(std::string_view source, const std::string& file) {
    Builder builder(source, file);
    // The library would take a zero byte for the end of the text.
    if (const std::size_t zero = source.find('\0'); zero != std::string_view::npos) {
      builder.refuse_at(zero, "a zero byte; is the file UTF-8?");
    }
    Json::sax_parse(source, &builder);
    return std::move(builder.open_.front().values.at(0));
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*spelling*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool key(std::string& name) {
    open_.back().keys.push_back(std::move(name));
    return true;
  }
  bool start_object(std::size_t size) { return start_array(size); }
  bool start_array(std::size_t /*size*/) {
    if (open_.size() > max_depth) {
      throw InputError(file_, fmt::format("nested more than {} deep", max_depth));
    }
    open_.emplace_back();
    return true;
  }
  bool end_array() { return add(close().values); }
  bool end_object() {
    auto [keys, values] = close();
    std::set<std::string_view> seen;
    Json::object_t object;
    object.reserve(keys.size());
    for (std::size_t k = 0; k < keys.size(); ++k) {
      if (!seen.insert(keys[k]).second) {
        throw InputError(file_, fmt::format("an object has the field {} twice", quote(keys[k])));
      }
      // This is the underlying vector's, which does not search for the key.
      object.emplace_back(keys[k], std::move(values[k]));
    }
    return add(std::move(object));
  }
  /// Keeps the library's message, without its error code, its place and its echo of the input.
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const std::exception& error) const {
    std::string_view message = error.what();
    const std::size_t dash = message.find(" - ");
    message.remove_prefix(dash == std::string_view::npos ? message.find(' ') + 1 : dash + 3);
    refuse_at(position - 1,
              message.substr(0, std::min<std::size_t>(message.find("; last read"), 160)));
  }

private:
  struct Container {
    std::vector<std::string> keys;
    Json::array_t values;
  };

  Builder(std::string_view source, std::string file) : source_(source), file_(std::move(file)) {}

  [[noreturn]] void refuse_at(std::size_t offset, std::string_view cause) const {
    const auto line = 1 + std::ranges::count(source_.substr(0, offset), '\n');
    throw InputError(fmt::format("{}:{}", file_, line), "malformed JSON: " + printable(cause));
  }
  bool add(Json value) {
    if (++values_ > max_values(source_)) {
      throw InputError(file_, fmt::format("more than {} values", max_values(source_)));
    }
    open_.back().values.push_back(std::move(value));
    return true;
  }
  Container close() {
    Container finished = std::move(open_.back());
    open_.pop_back();
    return finished;
  }

  std::string_view source_;
  std::string file_;
  std::size_t values_ = 0;
  /// The unfinished containers, outermost first, after one that receives the document.
  std::vector<Container> open_{1};
};

/// Reads one value, and names its path in any refusal. Fields that the schema lacks are ignored.
class Reader {
public:
  Reader(const Json& value, std::string path) : value_(value), path_(std::move(path)) {}

  template <class Record> void read(Record& record) const {
    require(value_.is_object(), "expected an object");
    json::describe(record, *this);
  }

  template <class T>
  void operator()(const char* key, T& member, Presence presence = Presence::usual) const {
    if (const auto found = value_.find(key); found != value_.end()) {
      Reader(*found, fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key)).read(member);
    } else if (presence == Presence::required) {
      throw InputError(path_, fmt::format("the field {} is missing", quote(key)));
    }
  }
  void text_or_null(const char* key, std::string& text) const {
    std::optional<std::string> member;
    (*this)(key, member);
    text = member.value_or("");
  }
  void require(bool holds, const char* cause) const {
    if (!holds) {
      throw InputError(path_, cause);
    }
  }

private:
  template <class Count> void read_count(Count& count) const {
    const double number = value_.is_number() ? value_.get<double>() : -1;
    const bool is_whole = value_.is_number_unsigned() ||
                          (number >= 0 && number < 1e16 && number == std::floor(number));
    require(is_whole && std::in_range<Count>(value_.get<std::uint64_t>()),
            "expected a whole number, 0 or more");
    count = value_.get<Count>();
  }
  template <class Parser> auto read_name(Parser parser) const {
    std::string name;
    read(name);
    return at_place(path_, [&] { return parser(name); });
  }

  void read(std::uint64_t& count) const { read_count(count); }
  void read(unsigned& count) const { read_count(count); }
  void read(Verdict& verdict) const { verdict = read_name(parse_verdict); }
  void read(Expectation& expect) const { expect = read_name(parse_expectation); }
  void read(std::string& text) const {
    require(value_.is_string(), "expected a string");
    value_.get_to(text);
  }
  void read(bool& flag) const {
    require(value_.is_boolean(), "expected true or false");
    value_.get_to(flag);
  }
  void read(double& number) const {
    require(value_.is_number() || value_ == "inf" || value_ == "-inf" || value_ == "nan",
            "expected a number or \"inf\"");
    number = value_.is_number() ? value_.get<double>() : std::stod(value_.get<std::string>());
  }
  void read(Fields& fields) const {
    require(value_.is_object(), "expected an object");
    for (const auto& [key, text] : value_.get_ref<const Json::object_t&>()) {
      if (!text.is_string()) {
        throw InputError(path_, fmt::format("expected a string for {}", quote(key)));
      }
      fields.emplace_back(key, text.get<std::string>());
    }
  }
  template <class T> void read(std::optional<T>& member) const {
    if (!value_.is_null()) {
      member = T{};
      read(*member);
    }
  }
  template <class T> void read(std::vector<T>& items) const {
    require(value_.is_array(), "expected a list");
    for (const Json& item : value_) {
      const Reader reader(item, fmt::format("{}[{}]", path_, items.size()));
      reader.read(items.emplace_back());
    }
  }

  const Json& value_;
  std::string path_;
};

} // namespace

std::string to_json(const Results& results) { return json::print(results).text + '\n'; }

std::string to_json(const ClaimResult& claim) { return json::print(claim).text + '\n'; }

Results results_from_json(std::string_view json, const std::string& file) {
  const std::string place = printable(file);
  if (json.size() > max_results_bytes) {
    throw InputError(place, fmt::format("larger than the limit of {} bytes", max_results_bytes));
  }
  const Json document = Builder::parse(json, place);
  Results results;
  at_place(place, [&] { Reader(document, "").read(results); });
  for (ClaimResult& claim : results.claims) {
    claim.kernel = claim.kernel.empty() ? results.kernel : claim.kernel;
    claim.format = claim.format.empty() ? results.format : claim.format;
  }
  return results;
}

} // namespace ulpgauge

// The grammar is a flat run of tokens, and the open lists wait on a stack of our own, so that no
// nesting can overflow the call stack before it is refused.
#include "ulpgauge/subjects/fpcore/datum.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <tao/pegtl.hpp>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge::fpcore {
namespace {

namespace peg = tao::pegtl;

struct Comment : peg::seq<peg::one<';'>, peg::star<peg::not_one<'\n', '\r'>>> {};
struct Open : peg::one<'(', '['> {};
struct Close : peg::one<')', ']'> {};
struct Letter : peg::sor<peg::seq<peg::one<'\\'>, peg::any>, peg::not_one<'"'>> {};
struct String : peg::seq<peg::one<'"'>, peg::star<Letter>, peg::one<'"'>> {};
struct Mark : peg::one<'~', '!', '@', '$', '%', '^', '&', '*', '_', '-', '+', '=', '<', '>', '.',
                       '?', '/', ':', '#'> {};
/// Beyond ASCII, all but the controls, spaces, dashes, quotation marks and invisible characters.
struct Unicode : peg::utf8::ranges<0xa1, 0xac, 0xae, 0x1fff, 0x2030, 0x205e, 0x2070, 0x2fff, 0x3001,
                                   0xfefe, 0xff00, 0xfffd, 0x10000, 0x10ffff> {};
struct Atom : peg::plus<peg::sor<peg::alnum, Mark, Unicode>> {};
struct Stray : peg::sor<peg::utf8::any, peg::any> {};
struct Blank : peg::star<peg::sor<peg::space, Comment>> {};
struct Token : peg::seq<peg::sor<Open, Close, String, Atom, Stray>, Blank> {};
struct CoreStart : peg::seq<Open, peg::star<peg::space>, TAO_PEGTL_KEYWORD("FPCore")> {};
struct UpToNextCore
    : peg::seq<peg::any, peg::star<peg::not_at<CoreStart>, peg::sor<Comment, peg::any>>> {};

/// What follows a faulty core may be read twice, and this limits the total.
constexpr std::size_t max_bytes_reread = 16 * max_file_bytes;

/// A holder for the form, and then the lists that are open. Such a list's text is its bracket.
using Stack = std::vector<Datum>;

Malformed never_closed(const Datum& list) {
  return {list, "this " + quote(list.text) + " is never closed"};
}

template <class Input> Datum token(const Input& in, Datum::Kind kind) {
  const auto& place = in.iterator();
  return {kind, in.string(), {}, place.line, place.column};
}

template <class Rule> struct Action : peg::nothing<Rule> {};

template <> struct Action<Open> {
  template <class Input> static void apply(const Input& in, Stack& stack) {
    stack.push_back(token(in, Datum::Kind::list));
    if (stack.size() > max_depth + 1) {
      throw Malformed(stack.back(), fmt::format("lists are nested more than {} deep", max_depth));
    }
  }
};

template <> struct Action<Close> {
  template <class Input> static void apply(const Input& in, Stack& stack) {
    const Datum close = token(in, Datum::Kind::atom);
    if (stack.size() == 1) {
      throw Malformed(close, quote(close.text) + " closes nothing");
    }
    const Datum& list = stack.back();
    if ((list.text == "(") != (close.text == ")")) {
      throw Malformed(close, fmt::format("{} does not match the {} on line {}", quote(close.text),
                                         quote(list.text), list.line));
    }
    stack[stack.size() - 2].items.push_back(std::move(stack.back()));
    stack.pop_back();
  }
};

template <> struct Action<String> {
  template <class Input> static void apply(const Input& in, Stack& stack) {
    Datum string = token(in, Datum::Kind::string);
    std::string plain;
    for (std::size_t k = 1; k + 1 < string.text.size(); ++k) {
      k += string.text[k] == '\\' ? 1U : 0U;
      plain += string.text[k];
    }
    string.text = std::move(plain);
    stack.back().items.push_back(std::move(string));
  }
};

template <> struct Action<Atom> {
  template <class Input> static void apply(const Input& in, Stack& stack) {
    const Datum& atom = stack.back().items.emplace_back(token(in, Datum::Kind::atom));
    if (atom.text.size() > max_atom_bytes) {
      throw Malformed(atom, fmt::format("a name or number has over {} characters", max_atom_bytes));
    }
    // A core stands inside another only as the value of a property.
    if (atom.is("FPCore") && stack.back().items.size() == 1 && stack.size() > 2) {
      const Datum& outer = stack[stack.size() - 2];
      if (outer.items.empty() || !outer.items.back().is_key()) {
        throw never_closed(outer);
      }
    }
  }
};

template <> struct Action<Stray> {
  template <class Input> static void apply(const Input& in, Stack& /*stack*/) {
    const Datum stray = token(in, Datum::Kind::atom);
    throw Malformed(stray, stray.text == "\"" ? "this string is never closed"
                                              : quote(stray.text) + " has no place in FPCore");
  }
};

Form read_form(peg::memory_input<>& in) {
  Stack stack(1);
  std::optional<Malformed> fault;
  try {
    do {
      peg::parse<Token, Action>(in, stack);
    } while (stack.size() > 1 && !in.empty());
    if (stack.size() > 1) {
      fault = never_closed(stack.back());
    }
  } catch (const Malformed& malformed) {
    fault = malformed;
  }
  if (stack.size() > 1) {
    return {std::move(stack[1]), fault};
  }
  return {stack[0].items.empty() ? Datum() : std::move(stack[0].items[0]), fault};
}

/// A stray closing bracket shows that the core before it ended too early, so it is that core's
/// fault.
void append(Form form, bool is_closing, std::vector<Form>& forms) {
  const auto is_core = [](const Form& any) { return any.datum.is_form("FPCore"); };
  if (is_closing && forms.size() > 1 && !is_core(forms.back())) {
    forms.pop_back();
  }
  if (is_closing && !forms.empty()) {
    forms.back().fault = forms.back().fault.value_or(*form.fault);
  } else if (forms.empty() || is_core(form) || is_core(forms.back())) {
    forms.push_back(std::move(form));
  }
}

} // namespace

bool Datum::is_numeral() const {
  std::string_view rest = text;
  rest.remove_prefix(rest.starts_with('+') || rest.starts_with('-') ? 1 : 0);
  rest.remove_prefix(rest.starts_with('.') ? 1 : 0);
  return kind == Kind::atom && !rest.empty() && rest[0] >= '0' && rest[0] <= '9';
}

const std::string& Datum::name() const {
  if (kind != Kind::atom || is_numeral()) {
    throw Malformed(*this, "a name is expected here");
  }
  return text;
}

void Datum::require_operands(std::size_t count, bool or_more) const {
  const std::size_t given = operands().size();
  if (given < count || (given > count && !or_more)) {
    throw Malformed(*this, fmt::format("{} takes {} operand{}{}, but has {}", quote(head()), count,
                                       count == 1 ? "" : "s", or_more ? " or more" : "", given));
  }
}

std::vector<Form> read_forms(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw Malformed({.line = 1, .column = 1}, "the file is in UTF-16; save it as UTF-8");
  }
  std::vector<Form> forms;
  std::size_t reread = 0;
  peg::memory_input<> in(text.data(), text.size(), "");
  peg::parse<peg::opt<peg::utf8::bom>>(in);
  while (peg::parse<Blank>(in) && !in.empty()) {
    const auto start = in.iterator();
    const bool is_closing = peg::parse<peg::at<Close>>(in);
    Form form = read_form(in);
    if (form.fault) {
      reread += in.byte() - start.byte;
      if (reread > max_bytes_reread) {
        throw Malformed(*form.fault);
      }
      in.iterator() = start;
      peg::parse<UpToNextCore>(in);
    }
    append(std::move(form), is_closing, forms);
  }
  return forms;
}

} // namespace ulpgauge::fpcore

#include "ulpgauge/report/page/view.hpp"

#include <stdexcept>

#include <kainjow/mustache.hpp>

#include "ulpgauge/report/escape.hpp"

namespace ulpgauge::report {
namespace {

namespace mustache = kainjow::mustache;

std::string escaped(const View::Entry& entry, Dialect dialect) {
  const bool html = dialect == Dialect::html;
  switch (entry.kind) {
  case View::Kind::text: return html ? xml_text(entry.text) : markdown_text(entry.text);
  case View::Kind::code:
    return html ? "<code>" + xml_text(entry.text) + "</code>" : markdown_code(entry.text);
  case View::Kind::block:
    return html ? "<pre>" + xml_text(entry.text) + "</pre>" : markdown_block(entry.text);
  default: return entry.text;
  }
}

mustache::data data_of(const View& view, Dialect dialect) {
  mustache::data object;
  for (const View::Entry& entry : view.entries()) {
    if (entry.kind == View::Kind::list) {
      mustache::list items;
      items.reserve(entry.items.size());
      for (const View& item : entry.items) {
        items.push_back(data_of(item, dialect));
      }
      object.set(entry.key, items);
    } else if (entry.text.empty()) {
      object.set(entry.key, false);
    } else {
      object.set(entry.key, escaped(entry, dialect));
    }
  }
  return object;
}

} // namespace

View& View::add(Entry entry) {
  entries_.push_back(std::move(entry));
  return *this;
}

View& View::text(std::string key, std::string value) {
  return add({std::move(key), Kind::text, std::move(value)});
}

View& View::code(std::string key, std::string value) {
  return add({std::move(key), Kind::code, std::move(value)});
}

View& View::block(std::string key, std::string value) {
  return add({std::move(key), Kind::block, std::move(value)});
}

View& View::markup(std::string key, std::string value) {
  return add({std::move(key), Kind::markup, std::move(value)});
}

View& View::list(const std::string& key, std::vector<View> items) {
  flag("any_" + key, !items.empty());
  return add({key, Kind::list, "", std::move(items)});
}

std::string render(std::string_view source, const View& view, Dialect dialect) {
  mustache::mustache page{std::string(source)};
  page.set_custom_escape([](const std::string& already_escaped) { return already_escaped; });
  std::string text = page.render(data_of(view, dialect));
  if (!page.is_valid()) {
    throw std::logic_error("a report template is malformed: " + page.error_message());
  }
  return text;
}

} // namespace ulpgauge::report

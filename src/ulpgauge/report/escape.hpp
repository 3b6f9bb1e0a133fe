// A user's text stays text in every kind of file. Bytes that are not printable UTF-8 become \xNN.
#pragma once

#include <string>
#include <string_view>

namespace ulpgauge::report {

/// For HTML, SVG and XML, as content or inside a double-quoted attribute. Line breaks are kept.
std::string xml_text(std::string_view text);

/// On one line, fit for a table's cell, with no markup and no link.
std::string markdown_text(std::string_view text);

/// A code span on one line. Inside a table, where `|` would end the cell, use markdown_text.
std::string markdown_code(std::string_view text);

/// A fenced block that its content cannot close.
std::string markdown_block(std::string_view text);

/// A quoted cell of text that a spreadsheet will not run as a formula.
std::string csv_text(std::string_view text);

/// Only a to z, digits and single hyphens; at most 48 of them, and never none.
std::string slug(std::string_view text);

} // namespace ulpgauge::report

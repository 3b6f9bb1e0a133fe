// The report's Mustache templates. report.cpp and page/sections.hpp make the view that fills them.
#pragma once

#include <string>
#include <string_view>

namespace ulpgauge::report {

std::string_view html_template();
std::string_view markdown_template();
std::string page_style();

} // namespace ulpgauge::report

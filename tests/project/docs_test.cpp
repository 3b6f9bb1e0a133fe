// Runs the commands that the docs show, and follows their links.
//
// In a `console` block a line that starts with "$ " is a command, and every other line, except
// "...", must be part of what it prints. The commands of a page share one folder.
#include <fstream>
#include <set>

#include "support/harness.hpp"
#include "ulpgauge/subjects/source/lift.hpp"

using namespace ulpgauge::testing;
namespace fs = std::filesystem;

namespace {

std::set<fs::path> pages() {
  std::set<fs::path> found{source_path("README.md")};
  for (const auto& entry : fs::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") {
      found.insert(entry.path());
    }
  }
  return found;
}

/// Gives the number of commands.
int run_commands_of(const fs::path& page) {
  const Scratch scratch;
  fs::create_directory_symlink(source_path("examples"), scratch.path() / "examples");
  fs::create_directory_symlink(source_path("experiments"), scratch.path() / "experiments");
  int commands = 0;
  std::string fence;
  Finished last;
  std::ifstream text(page);
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("```")) {
      fence = fence.empty() ? line : "";
    } else if (fence == "```console" && line.starts_with("$ ")) {
      ++commands;
      last = scratch.shell(line.substr(2));
      // cmp is shown for the difference that it finds.
      BOOST_TEST(last.code == (line.starts_with("$ cmp") ? 1 : 0), line << ": " << last.err);
    } else if (fence == "```console" && line != "...") {
      BOOST_TEST(contains(last.out, line));
    } else if (!fence.empty() && fence != "```bash" && line.starts_with("ulpgauge ")) {
      BOOST_ERROR("a command outside a console block is never run: " << line);
    }
  }
  return commands;
}

} // namespace

BOOST_AUTO_TEST_SUITE(docs)

BOOST_AUTO_TEST_CASE(commands_print_what_the_docs_show) {
  int commands = 0;
  for (const fs::path& page : pages()) {
    const bool has_source = page.filename() == "source.md" || page.filename() == "iterations.md" ||
                            page.filename() == "explain.md" || page.filename() == "tolerance.md";
    if (has_source && !ulpgauge::source::missing_for_lifting().empty()) {
      continue;
    }
    BOOST_TEST_CONTEXT(page) { commands += run_commands_of(page); }
  }
  BOOST_TEST(commands > 20);
}

BOOST_AUTO_TEST_CASE(links_lead_to_files) {
  for (const fs::path& page : pages()) {
    std::ifstream text(page);
    for (std::string line; std::getline(text, line);) {
      for (auto at = line.find("]("); at != std::string::npos; at = line.find("](", at + 1)) {
        const std::string target = line.substr(at + 2, line.find_first_of("#)", at) - at - 2);
        BOOST_TEST((target.starts_with("https://") || fs::exists(page.parent_path() / target)),
                   page << " links to " << target);
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

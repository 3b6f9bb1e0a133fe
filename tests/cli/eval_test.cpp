#include <sstream>

#include <fmt/core.h>

#include "support/harness.hpp"
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/number/rational.hpp"
#include "ulpgauge/support/text.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;

namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    parts.push_back(part);
  }
  return parts;
}

/// One spelling for each value, which keeps the sign of zero.
std::string canonical(const std::string& line) {
  std::vector<std::string> cells = split(line, ',');
  for (std::string& cell : cells) {
    const auto number = parse_number(cell, Format::binary64());
    cell = number ? to_hex(*number) : cell;
  }
  return join(cells, ",");
}

void reproduces_every_table_in(const std::filesystem::path& folder) {
  int tables = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".csv") {
      continue;
    }
    ++tables;
    const Finished run =
        Scratch().shell(fmt::format("ulpgauge eval {} {} --hex", entry.path().stem().string(),
                                    shell_word(entry.path().string())));
    const auto expected = split(read_file(entry.path(), 1U << 20U), '\n');
    const auto actual = split(run.out, '\n');
    BOOST_TEST_REQUIRE(actual.size() == expected.size(), entry.path() << ": " << run.err);
    for (std::size_t row = 0; row < expected.size(); ++row) {
      BOOST_TEST(canonical(actual[row]) == canonical(expected[row]));
    }
  }
  BOOST_TEST(tables == 9);
}

Finished eval(const std::string& table, const std::string& arguments) {
  return Scratch().shell(fmt::format("printf '{}' | ulpgauge eval {}", table, arguments));
}

} // namespace

BOOST_AUTO_TEST_SUITE(eval_verb)

BOOST_AUTO_TEST_CASE(matches_the_real_programs_bit_for_bit) {
  reproduces_every_table_in(source_path("tests/data/vectors"));
}

BOOST_AUTO_TEST_CASE(matches_all_the_vectors_bit_for_bit, *needs_shared()) {
  reproduces_every_table_in(shared_path("data/vectors"));
}

BOOST_AUTO_TEST_CASE(encloses_the_exact_value_tightly) {
  // A turn about z with s = 1/2 has cosine -7/25 and sine 24/25.
  const Finished run =
      eval("fz,FY,fx,s1,s2,s3,note\\n3,2,1,0,0,0.5,text\\n", "force_at_site - --enclose");
  const auto lines = split(run.out, '\n');
  BOOST_TEST_REQUIRE(lines.size() == 2U, run.err);
  BOOST_TEST(lines[0] == "s1,s2,s3,fx,fy,fz,out_x,out_y,out_z,"
                         "out_x_lo,out_x_hi,out_y_lo,out_y_hi,out_z_lo,out_z_hi");
  const auto cells = split(lines[1], ',');
  const std::vector<Rational> exact{Rational(41, 25), Rational(-38, 25), 3};
  for (std::size_t k = 0; k < exact.size(); ++k) {
    const Rational lo = parse_rational(cells[9 + 2 * k]).value();
    const Rational hi = parse_rational(cells[10 + 2 * k]).value();
    BOOST_TEST((lo <= exact[k] && exact[k] <= hi && hi - lo <= 3 * 0x1p-80));
  }
}

BOOST_AUTO_TEST_CASE(has_no_enclosure_for_a_singular_system) {
  const Finished run =
      eval("i00,i01,i02,i10,i11,i12,i20,i21,i22,bx,by,bz\\n1,2,3,2,4,6,0,0,1,1,1,1\\n",
           "inertia_solve - --enclose");
  BOOST_TEST(run.code == 0);
  BOOST_TEST(contains(run.out, ",nan,nan,nan,nan,nan,nan\n"));
}

BOOST_AUTO_TEST_CASE(runs_in_any_format) {
  const std::string table = "qw,qx,qy,qz\\n1,2,2,0\\n";
  BOOST_TEST(contains(eval(table, "quat_normalise - --format binary32").out, ",0.333333343,"));
  BOOST_TEST(contains(eval(table, "quat_normalise - --format mpfr:4 --hex").out, ",0x1.6p-2,"));
  BOOST_TEST(contains(eval(table, "quat_normalise - --format mpfr:113 --hex").out,
                      ",0x1.5555555555555555555555555555p-2,"));
}

BOOST_AUTO_TEST_CASE(prints_the_same_rows_in_lanes_as_in_mpfr_and_all_before_a_bad_one) {
  const Scratch scratch;
  for (const std::string format : {"binary64", "binary16", "binary32-ftz"}) {
    const std::string table = fmt::format(
        "(ulpgauge sample force_at_site --format {0} --samples 150; echo 1,2,3,4,5,six) | "
        "ulpgauge eval force_at_site - --format {0}",
        format);
    const Finished in_lanes = scratch.shell(table);
    BOOST_TEST(in_lanes.code == 2);
    BOOST_TEST(split(in_lanes.out, '\n').size() == 151U);
    BOOST_TEST(in_lanes.out == scratch.shell(table + " --enclose | cut -d, -f1-9").out);
  }
}

BOOST_AUTO_TEST_CASE(refuses_bad_input_with_its_place) {
  const std::vector<std::array<std::string, 3>> cases{
      {"s1,s2\\n1,2\\n", "mrp_to_dcm -", "s3"},
      {"s1,s2,s3\\n1,2,3\\n1,two,3\\n", "mrp_to_dcm -", ":3: "},
      {"", "mrp_to_dcn -", "did you mean 'mrp_to_dcm'"},
      {"", R"sh("$(printf 'a\342\200\256b')" -)sh", R"('a\xe2\x80\xaeb')"}, // U+202E
      {"", "mrp_to_dcm - --format half", "binary32"},
      {"", "mrp_to_dcm absent.csv", "absent.csv"},
      {"", "mrp_to_dcm", "TABLE"}};
  for (const auto& [table, arguments, cause] : cases) {
    const Finished run = eval(table, arguments);
    BOOST_TEST(run.code == 2);
    BOOST_TEST(contains(run.err, cause));
  }
}

BOOST_AUTO_TEST_CASE(list_shows_columns_bases_and_populations) {
  BOOST_TEST(contains(Scratch().shell("ulpgauge list").out, "norm(f) + tiny"));
  const std::string text = Scratch().shell("ulpgauge list mat4_product").out;
  for (const char* part : {"a00", "out_33", "product_operand", "binary32", "rigid"}) {
    BOOST_TEST(contains(text, part));
  }
}

BOOST_AUTO_TEST_SUITE_END()

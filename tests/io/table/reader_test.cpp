#include "ulpgauge/io/table/reader.hpp"

#include <bit>
#include <cmath>
#include <random>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "support/harness.hpp"
#include "ulpgauge/io/table/lines.hpp"
#include "ulpgauge/io/table/spelling.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/support/error.hpp"

BOOST_AUTO_TEST_SUITE(table_reader)

namespace {

using namespace ulpgauge;
using Numbers = std::vector<double>;

Numbers read_all(const std::string& text, std::string_view mapping = {}) {
  TableReader reader(TableText{"t.csv", text}, {{"fx"}, {"out_y"}}, mapping);
  Numbers all;
  for (std::vector<Real> row; reader.next(row);) {
    all.insert(all.end(), {row[0].to_double(), row[1].to_double()});
  }
  return all;
}

std::string refusal(const std::string& text, std::string_view mapping = {}) {
  try {
    read_all(text, mapping);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string utf16(std::u16string_view text, bool is_big) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(is_big ? unit >> 8U : unit);
    bytes += static_cast<char>(is_big ? unit : unit >> 8U);
  }
  return bytes;
}

const Numbers clean{1.5, -0.001, 3, 1e100};

} // namespace

BOOST_AUTO_TEST_CASE(every_dialect_gives_the_numbers_of_the_clean_file) {
  for (const std::string& text : std::vector<std::string>{
           "fx,out_y\n1.5,-0.001\n3,1e100\n",
           "\xEF\xBB\xBF"
           "fx,out_y\r\n1.5,-0.001\r\n3,1e100",
           "fx,out_y\r1.5,-0.001\r3,1e100\r",
           "sep=;\nfx;out_y\n1,5;-0,001\n3;1,0E+100\n",
           "fx,out_y\n\"1,5\",\"-0,001\"\n3,1e100\n",
           "\tfx\tout_y\n0\t1.5\t-0.001\n1\t3\t1e100\n",
           "   FX   OUT_Y\n  1.5D0 \t-1.0d-3\n +3.  1.0+100\n",
           "Run 7, of \"May\n\n# by me\nOut Y, Fx\n\n-0.001, 1.5\n,\n# half way\n1e100, 3\n,,\n",
           "# fx,out_y\n1.5 -0.001\n3 1e100\n",
           "# fx out_y\n1.5,-0.001\n3,1e100\n",
           "    fx   out_y\n0  1.5  -0.001\n1  3.0   1e100\n",
           "|fx|out_y\n0|1.5|-0.001\n1|3|1e100\n",
           "| fx | out_y |\n|---:|:------|\n| 1.5 | -0.001 |\n| 3 | 1e100 |\n",
           "fx [N],Out Y(m/s)\n1.5,-0.001\n3,1e100\n",
           "fx [kg m] out_y [-]\n1.5 -0.001\n3 1e100\n",
           "fx (old),fx,out_y\n9,1.5,-0.001\n9,3,1e100\n",
           "fx,out_y,\"two\r\nlines\"\r\n1.5,-0.001,a\r\n3,1e100,b\r\n",
           "\"a,\nb,c\",\"fx\n[N]\",out_y\n9,1.5,-0.001\n9,3,1e100\n",
           "a 5\" disk\nfx,out_y,5\"\n1.5,-0.001,9\n3,1e100,9\n",
           "# fx out_y\n1.5 -0.001\n3 1e100\n",
           "# columns: fx out_y\nfx,out_y,\n0x1.8p0,\u22120.001,\n0X3P+0,1e100,\n",
           "id,\"fx\",note,out_y\n1,\"1.5\",\"a, \"\"b\"\"\nc\",-0.001\n#2,3,,1e100\n",
           utf16(u"\uFEFFé \U0001F680\r\nfx\tout_y\r\n1.5\t-0.001\r\n3\t1e100\r\n", false),
           utf16(u"\uFEFFfx,out_y\n1.5,-0.001\n3,1e100\n", true),
           utf16(u"fx,out_y\n1.5,-0.001\n3,1e100\n", false)}) {
    BOOST_TEST_CONTEXT(text) {
      BOOST_REQUIRE_EQUAL(refusal(text), "accepted");
      BOOST_TEST(read_all(text) == clean, boost::test_tools::per_element());
    }
  }
}

BOOST_AUTO_TEST_CASE(a_line_that_may_be_a_row_is_read_or_noted) {
  const std::string rows = "id,fx,out_y,note\na,1.5,-0.001,\n";
  const std::vector<std::array<std::string, 3>> cases{
      {rows + "#2,3,1e100,\n", "t.csv:3: note: '#2' is read as a row's label"},
      {rows + "# 2,3,1e100,x\n", "t.csv:3: note: '# 2' is read"},
      {rows + "% error,3,1e100,\"x\ny\"\n", "t.csv:3: note: '% error' is read"},
      {"# id,fx,out_y\n#1,1.5,-0.001\n#2,3,1e100\n", "t.csv:2: note: '#1' is read"},
      {"#1,1.5,-0.001\nb,3,1e100\n", "t.csv:1: note: '#1' is read", "_,fx,out_y"},
      {"fx,out_y\n1.5,-0.001\n#7,8\n3,1e100\n", "t.csv:3: note: '#7,8' is left out"},
      {"fx out_y\n1.5 -0.001\n# 7 8\n3 1e100\n", "t.csv:3: note: '# 7 8' is left out"},
      {rows + "b,3,1e100,total\nTOTAL:,4.5,1e100,\n",
       "t.csv:4: note: 'TOTAL:' is taken for a row of totals"},
      {rows + "mean,3,1e100,\n", "t.csv:3: note: 'mean' is read"},
      {"fx [kN],out_y\n1.5,-0.001\n3,1e100\n", "t.csv:1: note: 'fx [kN]' is read as it stands"},
      {"fx,out_y\n1.5,-1.000e-03\n3,1e100", "t.csv:3: note: '1e100' may have been cut short"},
      {"fx,out_y\n1.5,-1.000e-03\n3,1e100\n", ""},
      {"fx [N],out_y\n1.5,-0.001\n# half way\n3,1e100", ""}};
  for (const auto& [text, note, mapping] : cases) {
    BOOST_TEST_CONTEXT(text) {
      BOOST_TEST(read_all(text, mapping) == clean, boost::test_tools::per_element());
      TableReader reader(TableText{"t.csv", text}, {{"fx"}, {"out_y"}}, mapping);
      for (Numbers row; reader.next(row);) {
      }
      BOOST_TEST(reader.notes().substr(0, note.empty() ? 1 : note.size()) == note);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_utf16_character_may_straddle_two_reads) {
  // Lines of three code units put a surrogate pair across one of any three reads of 2^n bytes.
  constexpr int count = 40'000;
  std::u16string text = u"\uFEFF";
  for (int k = 0; k < count; ++k) {
    text += u"\U0001F680\n";
  }
  const testing::Scratch scratch;
  table::Lines lines(scratch.write("t.csv", utf16(text, false)));
  int matches = 0;
  while (lines.next() == "\U0001F680") {
    ++matches;
  }
  BOOST_TEST(matches == count);
}

BOOST_AUTO_TEST_CASE(columns_are_mapped_by_heading_position_or_list) {
  const std::string rows = "9;1,5;-0,001\n9;3;1e100\n";
  BOOST_TEST(read_all("t;Force [N];b\n" + rows, "fx=force [n], out_y=b") == clean);
  BOOST_TEST(read_all("t;a;out_y\n" + rows, "fx=2") == clean);
  BOOST_TEST(read_all("t;a;b\n" + rows, "fx=2,out_y=3") == clean);
  BOOST_TEST(read_all(rows, "_,fx,out_y") == clean);
  BOOST_TEST(read_all("-0.001, 1.5\n1e100, 3\n", "out_y,fx") == clean);
}

BOOST_AUTO_TEST_CASE(a_number_above_the_header_is_no_row_where_every_column_is_optional) {
  const TableReader reader(TableText{"t.csv", "Run 7\n# 2024\nfx\n1\n"},
                           {{.name = "fx", .optional = true}});
  BOOST_TEST(reader.has_column(0));
}

BOOST_AUTO_TEST_CASE(a_refusal_gives_the_place_and_the_cause) {
  const std::string header = "fx,out_y\n";
  const std::vector<std::array<std::string, 3>> cases{
      {"", "t.csv:1: the table is empty"},
      {header, "t.csv:1: the table is empty"},
      {header + "1,2\n\n3\n", "t.csv:4: a ragged row"},
      {header + "1,5,2,5\n", "t.csv:2: a ragged row"},
      {"title\nfx,outy\n1,2\n", "t.csv:2: missing column 'out_y'; did you mean 'outy'?"},
      {"fx,time\n1,2\n", "t.csv:1: missing column 'out_y'; map other names"},
      {header + "1,0x1p+-2\n", "t.csv:2: column 'out_y': '0x1p+-2' is not a number"},
      {utf16(u"fx,out_y\n1,2\n3\xd800,4\n", false), "t.csv:3: a UTF-16 character is malformed"},
      {utf16(u"fx,out_y\n1,2\n", true) + '\0', "t.csv:3: a UTF-16 character is malformed"},
      {"fx,out_y,FX\n1,2,3\n", "t.csv:1: the column 'fx' is repeated"},
      {"1,2\n", "t.csv:1: the table has no header"},
      {header + "1,\n", "t.csv:2: column 'out_y' is empty"},
      {header + "1,2x\n", "t.csv:2: column 'out_y': '2x' is not a number"},
      {header + "1,2\n#NUM!,2\n", "t.csv:3: column 'fx': '#NUM!' is not a number"},
      {"fx,out_y,note\n1,2,a\n#NUM!,2,\n", "t.csv:3: column 'fx': '#NUM!' is not a number"},
      {header + "#¡NUM!,2\n", "t.csv:2: column 'fx': '#¡NUM!' is not a number"},
      {"#ЧИСЛО!,#ЧИСЛО!\n1,2\n", "t.csv:1: column 'fx': '#ЧИСЛО!' is not", "fx,out_y"},
      {"id,fx,out_y,note\n#1,1,2\n", "t.csv:2: a ragged row"},
      {"0,1,2\n", "t.csv:1: --columns lists 2 columns, and the table has 3", "fx,out_y"},
      {"fx [N],fx [kN],out_y\n1,2,3\n", "t.csv:1: the column 'fx' is repeated"},
      {"fx,out_y,\"a\n1,2,3\n", "t.csv:1: a quote is opened"},
      {"fx out_y\n0 1 2\n",
       "t.csv:2: a ragged row: it has 3 cells, and line 1 has 2; if the rows start with an index"},
      {header + "1,2\n3", "t.csv:3: a ragged row: it has 1 cells, and line 1 has 2; the file ends"},
      {header + "np.float64(0.5),2\n", "t.csv:2: column 'fx': 'np.float64(0.5)' is NumPy's repr"},
      {header + "nan,2\n", "t.csv:2: column 'fx': 'nan' is not a finite number"},
      {header + "1e999,2\n", "t.csv:2: column 'fx': '1e999' is not a finite number"},
      {header + "1,\"2\n3,4\n", "t.csv:2: a quote is opened"},
      {header + "\"1,234\",2\n", "t.csv:2: '1,234' is ambiguous"},
      {"fx;out_y\n1,5;1.234\n", "t.csv:2: column 'out_y': '1.234' is ambiguous"},
      {header + std::string("1,\0", 3), "t.csv:2: a zero byte"},
      {header + std::string(table::max_line_bytes + 1, '1'), "t.csv:2: the line is past the limit"},
      {std::string(table::max_preamble_lines, '\n') + header, "t.csv:1001: the table does not"},
      {header + "1,2\n", "--columns: unknown column 'fz'; did you mean 'fx'?", "fz=1"},
      {header + "1,2\n", "t.csv:1: --columns asks for column 3", "fx=3"}};
  for (const auto& [text, message, mapping] : cases) {
    BOOST_TEST(refusal(text, mapping).substr(0, message.size()) == message);
  }
}

BOOST_AUTO_TEST_CASE(assignments_are_a_table_of_one_row) {
  TableReader reader(one_row_table("--at", "y=-nan(ind), steps=3,x=1.0D-1"),
                     {{.name = "x", .format = Format::binary32()},
                      {.name = "y", .any_value = true},
                      {.name = "steps", .is_count = true},
                      {.name = "z", .optional = true}});
  Numbers row;
  BOOST_REQUIRE(reader.next(row));
  BOOST_TEST(row[0] == double{0.1F});
  BOOST_TEST(reader.text(0) == "1.0e-1");
  BOOST_TEST(std::isnan(row[1]));
  BOOST_TEST(row[2] == 3);
  BOOST_TEST(!reader.has_column(3));
  BOOST_TEST(!reader.next(row));
}

BOOST_AUTO_TEST_CASE(the_quick_parser_agrees_with_mpfr) {
  // Just above a binary32 tie, by less than binary64 can see.
  BOOST_TEST(table::parse_quickly("1.00000005960464477539062501", Format::binary32()).value() ==
             1 + 0x1p-23);
  std::mt19937_64 random(1);
  int settled = 0;
  for (int k = 0; k < 4000; ++k) {
    const double x = k % 2 == 0 ? std::bit_cast<double>(random())
                                : std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    for (const std::string& text : {fmt::format("{:a}", x), fmt::format("{:.{}e}", x, k % 25)}) {
      for (const Format& format : {Format::binary32(), Format::binary64()}) {
        if (const auto quick = table::parse_quickly(text, format)) {
          ++settled;
          BOOST_REQUIRE_MESSAGE(Real(*quick) == parse_number(text, format).value(), text);
        }
      }
    }
  }
  BOOST_TEST(settled > 10000);
}

BOOST_AUTO_TEST_SUITE_END()

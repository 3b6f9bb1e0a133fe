// Compiling, the cache, and finding functions.
#include <cstdlib>
#include <future>

#include "subjects/source/lift/native.hpp"
#include "ulpgauge/support/process.hpp"

using namespace ulpgauge;
using namespace ulpgauge::testing;
namespace fs = std::filesystem;
using Flags = std::vector<std::string>;

BOOST_AUTO_TEST_CASE(a_missing_lifter_is_named) {
  const Lifting folder;
  setenv("ULPGAUGE_LIFT", (folder.path() / "absent").c_str(), 1);
  const std::string message = refusal([&] { source::compile_module(folder.write("f.c", "")); });
  unsetenv("ULPGAUGE_LIFT");
  BOOST_TEST(contains(message, "install clang-22 and llvm-22-dev"));
}

BOOST_FIXTURE_TEST_SUITE(modules, Lifting, *needs_lifter())

BOOST_AUTO_TEST_CASE(the_cache_follows_headers_and_flags) {
  fs::create_directories(path() / "my $ files/inc");
  const std::string text =
      "\xef\xbb\xbf#include \"k.h\"\r\nfloat f(float x) { return x * K + J; }\r\n";
  const fs::path file = write("my $ files/f.c", text);
  const fs::path header = write("my $ files/inc/k.h", "#define K 2");
  const auto compile = [&](const std::string& macro) {
    return source::compile_module(file, Flags{"-Iinc", macro}, "", file.parent_path());
  };
  const source::Module first = compile("-DJ=1");
  BOOST_TEST(first.included == (std::vector{file, header}));
  BOOST_TEST(contains(first.compiler, "clang version"));
  BOOST_TEST(first.functions.at(0).place == file.string() + ":2");

  const auto written = fs::last_write_time(first.ir) - std::chrono::hours(1);
  fs::last_write_time(first.ir, written);
  BOOST_TEST((fs::last_write_time(compile("-DJ=1").ir) == written));
  fs::resize_file(first.ir, 10);
  BOOST_TEST(fs::file_size(compile("-DJ=1").ir) > 10U);

  std::set hashes{first.ir_sha256, compile("-DJ=2").ir_sha256};
  write("my $ files/inc/k.h", "#define K 3");
  hashes.insert(compile("-DJ=1").ir_sha256);
  write("my $ files/k.h", "#define K 4");
  hashes.insert(compile("-DJ=1").ir_sha256);
  BOOST_TEST(hashes.size() == 4U);
}

BOOST_AUTO_TEST_CASE(runs_at_once_and_in_other_folders_agree) {
  fs::create_directory(path() / "other");
  std::vector<std::future<source::Module>> runs;
  for (const std::string& file : {write("f.c", "float f(float x) { return -x; }"),
                                  write("other/f.c", "float f(float x) { return -x; }")}) {
    for (int k = 0; k < 2; ++k) {
      runs.push_back(std::async(std::launch::async, [=] { return source::compile_module(file); }));
    }
  }
  std::set<std::string> hashes;
  for (auto& run : runs) {
    hashes.insert(run.get().ir_sha256);
  }
  BOOST_TEST(hashes.size() == 1U);
}

BOOST_AUTO_TEST_CASE(static_and_inline_functions_are_kept) {
  for (const std::string kind : {"static", "static inline", "inline"}) {
    const source::Lifted result = lift_text("f.c", kind + " float f(float x) { return x * x; }");
    BOOST_TEST(result.function.is_local);
    BOOST_TEST(result.tape.value().code.size() == 2U);
  }
}

BOOST_AUTO_TEST_CASE(optimised_ir_is_read_with_or_without_debug_information) {
  for (const std::string debug : {"-g", "-g0"}) {
    const std::string file = path() / "control.ll";
    BOOST_TEST_REQUIRE(
        run_command(
            {source::clang_program(), "-O2", debug, "-S", "-emit-llvm", "-o", file,
             write("control.c", "float f(const float* a, float x) {\n"
                                "  float s = 0;\n"
                                "  for (int i = 0; i < 4; i++) s = a[i] > s ? a[i] : s * x + 1;\n"
                                "  return s; }")},
            std::chrono::minutes(1))
            .succeeded());
    check_bits(source::compile_module(file), 100);
    BOOST_TEST(contains(columns_text(lifted.at("f")),
                        debug == "-g" ? "a3] x -> out" : "arg13] arg2 -> out"));
  }
}

BOOST_AUTO_TEST_CASE(bad_files_and_names_are_refused) {
  const auto message = [&](const std::string& name, std::string_view text,
                           const Flags& flags = {}) {
    return refusal(
        [&] { source::find_function(source::compile_module(write(name, text), flags), "lenght"); });
  };
  BOOST_TEST(contains(message("f.c", "float f(float x) {\n return y; }"),
                      "f.c:2:9: error: use of undeclared identifier 'y'"));
  BOOST_TEST(contains(message("f.ll", "define oops"), "f.ll:1:8: error"));
  BOOST_TEST(contains(message("f.bc", "BC\xc0\xde...."), "f.bc"));
  BOOST_TEST(contains(message("f.c", "", {"-ffast-math"}), "measure it with a `build`"));
  BOOST_TEST(contains(message("f.c", ""), "defines no function"));
  BOOST_TEST(
      contains(message("f.c", "float length(float x) { return x; }"), "did you mean 'length'"));
  BOOST_TEST(
      contains(refusal([&] { source::compile_module(path() / "absent.c"); }), "cannot read"));
}

BOOST_AUTO_TEST_SUITE_END()

#include "ulpgauge/subjects/source/harness.hpp"

#include <sstream>
#include <stdexcept>

#include <fmt/core.h>

#include "ulpgauge/tape/operations.hpp"

namespace ulpgauge::source::harness {
namespace {

// It makes system calls itself, since the user's file may define `read` or `write`.
constexpr std::string_view program = R"(
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef unsigned long Mode;
#if defined(__x86_64__)
/* MXCSR without its flags, below the x87 control word. */
static const Mode plain_mode = 0x037f1f80, flushes_results = 0x8000, flushes_operands = 0x40;
static Mode get_mode(void) {
  unsigned sse;
  unsigned short x87;
  __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(sse), "=m"(x87));
  return (Mode)x87 << 16 | (sse & 0xffc0);
}
static void set_mode(Mode mode) {
  unsigned sse = mode & 0xffff;
  unsigned short x87 = mode >> 16;
  __asm__ volatile("ldmxcsr %0; fldcw %1" : : "m"(sse), "m"(x87));
}
#elif defined(__aarch64__)
static const Mode plain_mode = 0, flushes_results = 1 << 24, flushes_operands = 1 << 24;
static Mode get_mode(void) {
  Mode mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
static void set_mode(Mode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
#error "ulpgauge runs machine code only on x86-64 and AArch64"
#endif

void ulpgauge_call(const double* inputs, double* outputs);

static volatile double* shared;
static Mode own_mode, mode_after;

void ulpgauge_enter(void) {
  if (own_mode != plain_mode) set_mode(own_mode);
}

void ulpgauge_leave(void) {
  mode_after = get_mode();
  if (mode_after != plain_mode) set_mode(plain_mode);
}

static void hand_over(int state) {
  char byte = 0;
  shared[STATE] = state;
  if (syscall(SYS_write, SOCKET, &byte, 1) != 1 || syscall(SYS_read, SOCKET, &byte, 1) != 1) {
    _exit(1);
  }
}

int __wrap_main(void) {
  own_mode = get_mode();
  set_mode(plain_mode);
  prctl(PR_SET_NAME, "ulpgauge-build");
  prctl(PR_SET_DUMPABLE, 0);
  shared = mmap(0, lseek(MEMORY, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, MEMORY, 0);
  const long in = shared[INPUT_COUNT], out = shared[OUTPUT_COUNT];
  shared[FLUSHES] = !!(own_mode & flushes_results) + 2 * !!(own_mode & flushes_operands);
  for (int state = IDLE;;) {
    hand_over(state);
    state = IDLE;
    const long count = shared[SAMPLE_COUNT];
    double* const inputs = (double*)shared + SLOT_COUNT;
    for (long k = 0; k < count && state == IDLE; ++k) {
      ulpgauge_call(inputs + k * in, inputs + count * in + k * out);
      if (mode_after == own_mode) shared[FINISHED] = k + 1;
      else state = CHANGED_MODE;
    }
  }
}
)";

// They are weak, so that a function which the user's file defines stays the user's.
constexpr std::string_view elementary_functions = R"(
static double ask(int operation, int is_binary32, double a, double b) {
  shared[OPERATION] = operation;
  shared[IS_BINARY32] = is_binary32;
  shared[FIRST_OPERAND] = a;
  shared[SECOND_OPERAND] = b;
  hand_over(NEEDS_FUNCTION);
  return shared[FIRST_OPERAND];
}
#define WEAK __attribute__((weak))
#define OF_1(name, id) WEAK double name(double a) { return ask(id, 0, a, 0); } \
  WEAK float name##f(float a) { return ask(id, 1, a, 0); }
#define OF_2(name, id) WEAK double name(double a, double b) { return ask(id, 0, a, b); } \
  WEAK float name##f(float a, float b) { return ask(id, 1, a, b); }
)";

constexpr std::string_view derived_functions = R"(
WEAK void sincos(double a, double* s, double* c) { *s = sin(a); *c = cos(a); }
WEAK void sincosf(float a, float* s, float* c) { *s = sinf(a); *c = cosf(a); }
WEAK double exp10(double a) { return pow(10, a); }
WEAK float exp10f(float a) { return powf(10, a); }
)";

} // namespace

std::string text(bool rounds_correctly) {
  const std::initializer_list<std::pair<const char*, int>> constants{
      {"SOCKET", socket_descriptor},
      {"MEMORY", memory_descriptor},
      {"STATE", state},
      {"INPUT_COUNT", input_count},
      {"OUTPUT_COUNT", output_count},
      {"SAMPLE_COUNT", sample_count},
      {"FINISHED", finished},
      {"FLUSHES", flushes},
      {"OPERATION", operation},
      {"IS_BINARY32", is_binary32},
      {"FIRST_OPERAND", first_operand},
      {"SECOND_OPERAND", second_operand},
      {"SLOT_COUNT", slot_count},
      {"IDLE", idle},
      {"CHANGED_MODE", changed_mode},
      {"NEEDS_FUNCTION", needs_function}};
  std::string code;
  for (const auto& [name, value] : constants) {
    code += fmt::format("enum {{ {} = {} }};\n", name, value);
  }
  code += program;
  if (!rounds_correctly) {
    return code;
  }
  code += elementary_functions;
  // IEEE 754 fixes the others, so the platform's own are a second opinion on those.
  for (const Operation& row : all_operations()) {
    if (row.accuracy == Operation::library && !row.libm.empty()) {
      code += fmt::format("OF_{}({}, {})\n", row.arity, row.libm, static_cast<int>(row.id));
    }
  }
  return code.append(derived_functions);
}

std::string with_mode_switches(const std::string& adapter, const std::string& symbol) {
  std::istringstream lines(adapter);
  std::string result;
  int calls = 0;
  for (std::string line; std::getline(lines, line);) {
    const auto has = [&](const std::string& part) { return line.find(part) != std::string::npos; };
    const bool is_call = line.starts_with(' ') && has("call ") &&
                         (has('@' + symbol + '(') || has("@\"" + symbol + "\"("));
    calls += is_call ? 1 : 0;
    result += is_call
                  ? "  call void @ulpgauge_enter()\n" + line + "\n  call void @ulpgauge_leave()\n"
                  : line + '\n';
  }
  if (calls != 1) {
    throw std::logic_error("the adapter does not call " + symbol + " once");
  }
  return result + "declare void @ulpgauge_enter()\ndeclare void @ulpgauge_leave()\n";
}

} // namespace ulpgauge::source::harness

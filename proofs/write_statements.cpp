// Writes, in the current folder, what proofs/check needs from the program: the statements, their
// manifest, and an audit that ties each statement to a proof.
#include "ulpgauge/io/files.hpp"
#include "ulpgauge/prove/coq/manifest.hpp"
#include "ulpgauge/subjects/registry.hpp"

int main() {
  using namespace ulpgauge;
  std::string statements = "(** Generated from the kernels' tapes. *)\n"
                           "From Ulpgauge Require Import Tape.\n";
  std::string manifest;
  std::string proofs;
  for (const coq::Statement& statement : coq::all_statements(all_kernels())) {
    statements += "\n" + statement.text;
    manifest += coq::manifest_line(statement);
    proofs += "  (Theorems." + statement.name + "_proof : Statements." + statement.name + "),\n";
  }
  write_file("Statements.v", statements);
  write_file("manifest.txt", manifest);
  write_file("Audit.v", "From Ulpgauge Require Statements Theorems.\n"
                        "Definition everything := (\n" +
                            proofs + "  I).\nPrint Assumptions everything.\n");
}

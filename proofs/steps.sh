# shellcheck shell=sh
# The steps of proofs/check, which its tests also take one at a time. They work in the current folder.

fail() {
  echo "proofs: $1" >&2
  exit 1
}

need_coq() {
  if ! command -v coqc >/dev/null || [ ! -d "$(coqc -where)/user-contrib/Flocq" ] ||
    [ ! -d "$(coqc -where)/user-contrib/Interval" ]; then
    echo "proofs: Coq, Flocq and Interval are needed (Debian: coq libcoq-flocq libcoq-interval)" >&2
    exit 77
  fi
}

compile() {
  for name in "$@"; do
    coqc -q -noglob -Q . Ulpgauge "$name.v" || fail "Coq rejects $name.v"
  done
}

# Coq's real numbers rest on these axioms of its standard library. No other is allowed.
standard_axioms='Axioms:
ClassicalDedekindReals.sig_not_dec
ClassicalDedekindReals.sig_forall_dec
FunctionalExtensionality.functional_extensionality_dep
Classical_Prop.classic'

# Asks Coq what the proofs assume, which includes whatever was admitted or let past its checks.
audit_assumptions() {
  compile Audit >assumptions.txt
  grep -q '^Axioms:' assumptions.txt || fail "Coq did not list the assumptions"
  if grep -o '^[^ ][^ ]*' assumptions.txt | grep -vxF "$standard_axioms" >&2; then
    fail "the proofs assume more than the real numbers"
  fi
}

# Prints the manifest's lines for what the checker of certificates assumes besides. That may only be
# the standard library's primitive integers and floats, and their specifications.
checker_axioms() {
  echo 'From Ulpgauge Require Checker. Print Assumptions Checker.certified.' >CheckerAudit.v
  compile CheckerAudit >assumptions.txt
  grep -o '^[^ ][^ ]*' assumptions.txt | grep -vxF "$standard_axioms" | LC_ALL=C sort >axioms.txt
  if grep -vE '^(PrimInt63|Uint63|PrimFloat|FloatAxioms)\.' axioms.txt >&2; then
    fail "the checker assumes more than the real numbers and Coq's primitives"
  fi
  sed 's/^/certificates assume /' axioms.txt
}

# Also catches an assumption that nothing uses yet, or that borrows a standard axiom's name.
audit_sources() {
  if grep -nwE 'Admitted|admit|Axioms?|Parameters?|Conjectures?|Declare|Module|Unset' ./*.v >&2; then
    fail "a source file holds a command that could add an assumption"
  fi
}

audit() {
  audit_sources
  audit_assumptions
}

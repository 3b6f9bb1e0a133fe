(** What a certificate states. A reader has to trust this file and Tape.v; the others are proofs. *)
From Coq Require Import Lia.
From Ulpgauge Require Export Tape.

(** A flat tape lists its last instruction first. An operand [k] is the instruction that stands
    [k + 1] places further down the list. *)
Inductive instruction :=
| input (i : nat) | number (q : Q) | least_normal
| neg (a : nat) | abs (a : nat) | root (a : nat) | is_finite (a : nat)
| add (a b : nat) | sub (a b : nat) | mul (a b : nat) | div (a b : nat) | fma (a b c : nat)
| min (a b : nat) | max (a b : nat)
| less (a b : nat) | less_equal (a b : nat) | equal (a b : nat) | select (condition a b : nat).
Definition tape := list instruction.

Definition rounded (rounds : bool) (e : expr) := if rounds then Subject e else e.

Definition term (rounds : bool) (operand : nat -> expr) (i : instruction) : expr :=
  match i with
  | input i => Input i
  | number q => rounded rounds (Const q)
  | least_normal => Tiny
  | neg a => Neg (operand a)
  | abs a => Abs (operand a)
  | root a => rounded rounds (Sqrt (operand a))
  | is_finite a => IsFinite (operand a)
  | add a b => rounded rounds (Add (operand a) (operand b))
  | sub a b => rounded rounds (Sub (operand a) (operand b))
  | mul a b => rounded rounds (Mul (operand a) (operand b))
  | div a b => rounded rounds (Div (operand a) (operand b))
  | fma a b c => rounded rounds (Add (Mul (operand a) (operand b)) (operand c))
  | min a b => Min (operand a) (operand b)
  | max a b => Max (operand a) (operand b)
  | less a b => Less (operand a) (operand b)
  | less_equal a b => LessEqual (operand a) (operand b)
  | equal a b => Equal (operand a) (operand b)
  | select c a b => Select (operand c) (operand a) (operand b)
  end.

(** The expression of instruction [n], with its roundings or in real arithmetic. *)
Fixpoint expression (rounds : bool) (t : tape) (n : nat) : expr :=
  match t, n with
  | [], _ => Const 0
  | i :: earlier, O => term rounds (expression rounds earlier) i
  | _ :: earlier, S k => expression rounds earlier k
  end.

Definition in_box (box : list (Q * Q)) (x : nat -> R) :=
  forall i lo hi, nth_error box i = Some (lo, hi) -> Q2R lo <= x i <= Q2R hi.

(** At all inputs of the format in the box, nothing overflows or faults, and the subject is within
    [ulps * eps * base] of the same operations in real arithmetic. *)
Definition bound (F : formats) (box : list (Q * Q)) (ulps : Q) (subject base : tape) :=
  forall x : nat -> R, (forall i, is_float (x i)) -> in_box box x ->
  let computed := expression true subject 0 in
  let meant := expression false subject 0 in
  let base := expression false base 0 in
  defined x computed /\ defined x meant /\ defined x base /\
  Rabs (eval x computed - eval x meant) <= Q2R ulps * eps * eval x base.

(** The format of [p] bits with exponents from [lo] to [hi]. No tape uses its wide companion. *)
Definition binary (p lo hi : Z) (H : ((8 <=? p) && (lo <=? -1) && (0 <=? hi))%Z%bool = true) :
  formats.
Proof.
  refine (Build_formats p lo hi (Z.max 53 p) (4 * (lo - p + 1) - 1) (2 * (hi + 1) + 2) _).
  abstract lia.
Defined.

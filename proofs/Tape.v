(** What a tape means, and the forms that a generated statement takes.

    This is the only hand-written file that a reader has to trust: the others are proofs.
    Rounding is Flocq's FLT, to nearest even, with subnormals. FLT has no overflow, so each
    statement carries the hypothesis [defined], under which FLT and IEEE 754 agree. *)
From Coq Require Export Reals QArith Qreals List.
From Flocq Require Import Core.
Export ListNotations.
Open Scope R_scope.

(** A subject format and its wide companion. Normal numbers have magnitudes in
    [2^emin, 2^(emax+1)). [is_admissible] in prove/coq/theorems.cpp tests the same conditions. *)
Class formats := {
  prec : Z; emin : Z; emax : Z;
  wide_prec : Z; wide_emin : Z; wide_emax : Z;
  admissible :
    (8 <= prec /\ emin <= -1 /\ 0 <= emax /\ 53 <= wide_prec /\ prec <= wide_prec /\
     wide_emin + 1 <= 4 * (emin - prec + 1) /\ 2 * (emax + 1) + 2 <= wide_emax)%Z }.

(** An instruction that rounds is [Subject] or [Wide] around the exact operation. *)
Inductive expr :=
| Input (i : nat) | Const (q : Q) | Eps | Tiny
| Subject (a : expr) | Wide (a : expr)
| Neg (a : expr) | Abs (a : expr) | Sqrt (a : expr)
| Add (a b : expr) | Sub (a b : expr) | Mul (a b : expr) | Div (a b : expr)
| Min (a b : expr) | Max (a b : expr)
| Less (a b : expr) | LessEqual (a b : expr) | Equal (a b : expr) | IsFinite (a : expr)
| Select (condition a b : expr).

Section Semantics.
Context {F : formats}.

Definition eps := bpow radix2 (1 - prec).
Definition tiny := bpow radix2 emin.
Definition huge := bpow radix2 (emax + 1).
Definition wide_huge := bpow radix2 (wide_emax + 1).
Definition is_float := generic_format radix2 (FLT_exp (emin - prec + 1) prec).
Definition rnd := round radix2 (FLT_exp (emin - prec + 1) prec) ZnearestE.
Definition rnd_wide := round radix2 (FLT_exp (wide_emin - wide_prec + 1) wide_prec) ZnearestE.

Fixpoint eval (x : nat -> R) (e : expr) : R :=
  match e with
  | Input i => x i | Const q => Q2R q | Eps => eps | Tiny => tiny
  | Subject a => rnd (eval x a) | Wide a => rnd_wide (eval x a)
  | Neg a => - eval x a | Abs a => Rabs (eval x a) | Sqrt a => sqrt (eval x a)
  | Add a b => eval x a + eval x b | Sub a b => eval x a - eval x b
  | Mul a b => eval x a * eval x b | Div a b => eval x a / eval x b
  | Min a b => Rmin (eval x a) (eval x b) | Max a b => Rmax (eval x a) (eval x b)
  | Less a b => if Rlt_bool (eval x a) (eval x b) then 1 else 0
  | LessEqual a b => if Rle_bool (eval x a) (eval x b) then 1 else 0
  | Equal a b => if Req_bool (eval x a) (eval x b) then 1 else 0
  | IsFinite _ => 1 (* [defined] requires it of the operand *)
  | Select c a b => if Req_bool (eval x c) 0 then eval x b else eval x a
  end.

(** Nothing overflows, divides by zero or takes the root of a negative number,
    except in an arm that is not taken. *)
Fixpoint defined (x : nat -> R) (e : expr) : Prop :=
  match e with
  | Input _ | Const _ | Eps | Tiny => True
  | Subject a => defined x a /\ Rabs (eval x e) < huge
  | Wide a => defined x a /\ Rabs (eval x e) < wide_huge
  | Neg a | Abs a | IsFinite a => defined x a
  | Sqrt a => defined x a /\ 0 <= eval x a
  | Div a b => defined x a /\ defined x b /\ eval x b <> 0
  | Add a b | Sub a b | Mul a b | Min a b | Max a b
  | Less a b | LessEqual a b | Equal a b => defined x a /\ defined x b
  | Select c a b => defined x c /\ if Req_bool (eval x c) 0 then defined x b else defined x a
  end.

(** A constant (k0, k1) stands for k0 + k1 * eps, so that one theorem is sharp in every format. *)
Definition constant (k : Q * Q) := Q2R (fst k) + Q2R (snd k) * eps.
End Semantics.

Record output := Output { computed : expr; meant : expr; base : expr }.

(** Each output is within [eps * (ulps * base + underflow * tiny)] of its meaning, wherever
    the expressions of [domain] are not negative. *)
Definition error_bound (domain : list expr) (ulps underflow : Q * Q) (outputs : list output) :=
  forall (F : formats) (x : nat -> R),
  (forall i, is_float (x i)) ->
  Forall (fun d => 0 <= eval x d) domain ->
  Forall (fun o =>
    defined x (computed o) -> defined x (meant o) -> defined x (base o) ->
    Rabs (eval x (computed o) - eval x (meant o))
      <= eps * (constant ulps * eval x (base o) + constant underflow * tiny)) outputs.

(** On all finite inputs [e] does not overflow, and is at most [factor * huge^2]. *)
Definition range_bound (factor : Q) (e : expr) :=
  forall (F : formats) (x : nat -> R),
  (forall i, is_float (x i) /\ Rabs (x i) < huge) ->
  defined x e /\ Rabs (eval x e) <= Q2R factor * (huge * huge).

(** ** Chains
    A matrix is its 16 entries by rows. One link reads the parent's world matrix as inputs 0 to 15,
    the local matrix as 16 to 31, and the parent's linear and translation bases as 32 and 33. *)
Definition matrix := nat -> R.
Record link := Link { product : list expr; exact_product : list expr;
                      next_linear : expr; next_translation : expr }.
Record node := Node { world : matrix; exact_world : matrix; linear : R; translation : R }.

Definition link_inputs (parent local : matrix) (linear translation : R) (i : nat) : R :=
  if (i <? 16)%nat then parent i else if (i <? 32)%nat then local (i - 16)%nat
  else if (i =? 32)%nat then linear else translation.

Section Chains.
Context {F : formats} (k : link).

Definition affine (m : matrix) :=
  (forall i, is_float (m i)) /\ m 12%nat = 0 /\ m 13%nat = 0 /\ m 14%nat = 0 /\ m 15%nat = 1.

Definition child (parent : node) (local : matrix) : node :=
  let x := link_inputs (world parent) local (linear parent) (translation parent) in
  let exact := link_inputs (exact_world parent) local 0 0 in
  Node (fun i => eval x (nth i (product k) (Const 0)))
       (fun i => eval exact (nth i (exact_product k) (Const 0)))
       (eval x (next_linear k)) (eval x (next_translation k)).

Fixpoint chain_defined (parent : node) (locals : list matrix) : Prop :=
  match locals with
  | [] => True
  | local :: rest =>
    Forall (defined (link_inputs (world parent) local (linear parent) (translation parent)))
           (next_linear k :: next_translation k :: product k)
    /\ chain_defined (child parent local) rest
  end.
End Chains.

(** At any depth, each translation entry is within [ulps] of the translation base, and each row
    of the linear part is within [ulps] of the linear base in the 2-norm. *)
Definition chain_bound (ulps : Q * Q) (k : link) :=
  forall (F : formats) (root : matrix) (locals : list matrix),
  affine root -> Forall affine locals -> chain_defined k (Node root root 0 0) locals ->
  let n := fold_left (child k) locals (Node root root 0 0) in
  forall row, (row < 3)%nat ->
  let error column := world n (4 * row + column)%nat - exact_world n (4 * row + column)%nat in
  Rabs (error 3%nat) <= constant ulps * eps * translation n /\
  sqrt (error 0%nat * error 0%nat + error 1%nat * error 1%nat + error 2%nat * error 2%nat)
    <= constant ulps * eps * linear n.

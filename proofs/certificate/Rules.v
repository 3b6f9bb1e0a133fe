(** What one rounding does to the numbers of an enclosure. Errors are in units of [u]. *)
From Coq Require Import PrimFloat.
From Ulpgauge Require Export Forms.

(** The format's constants, enclosed once for all leaves. *)
Record limits := Limits {
  tiny_interval : interval; u_interval : interval; per_u : interval; largest : interval;
  holds_doubles : bool }.

(** What is known of a result before it is rounded. *)
Inductive kind := Exact | Shifted | Sum (a b : interval) | General.

Definition shift_by a :=
  if is_binary a then if at_most one (size a) then Exact else Shifted else General.
Definition product_kind a b := match shift_by a with General => shift_by b | known => known end.

(** Whether every number of the format in [a] is a multiple of [p * eps]. *)
Definition is_coarse p a :=
  if at_most p (size a) then true else on_grid a (times true p (Between 0x1p45 0x1p45)).

Definition plain_error k kind z :=
  match kind with
  | Exact => zero
  | Shifted => if at_most (tiny_interval k) (size z) then zero else symmetric (tiny_interval k)
  | _ =>
    if is_zero z then zero else
    let p := binade (maximum (size z) (sum true (tiny_interval k) (tiny_interval k))) in
    match kind with
    | Sum a b =>
      if (if is_coarse p a then is_coarse p b else false) then zero
      else meet (symmetric p) (times true (per_u k) (meet (symmetric a) (symmetric b)))
    | _ => symmetric p
    end
  end.

(** Whether [c] is zero, or a normal number of eight bits, which every format has. *)
Definition is_short k c :=
  if is_zero (point c) then true else
  let m := point (mantissa c) in
  is_real c && at_most (tiny_interval k) (size (point c)) && at_most (size m) one &&
  on_grid m (Between 0x1p44 0x1p44).

(** Holds a number that is at least [h] and its rounding. It does not pass a short number. *)
Definition rounded_end k h :=
  let a := point h in
  let wide := sum true a (times true (u_interval k) (maximum (size a) (tiny_interval k))) in
  let c := (let g := h * 0x200000000001 in g - (g - h))%float in
  if (if at_most a (point c) && at_most (point c) wide then is_short k c else false)
  then point c else wide.

Definition rounded_range k a :=
  if holds_doubles k then a
  else ends l, h of a; hull (negative (rounded_end k (- l))) (rounded_end k h).

(** A form errs by [r * z + h * tiny], with [r] and [h] in these intervals. *)
Definition relative kind := match kind with Exact | Shifted => zero | _ => plus_minus_one end.
Definition absolute kind := match kind with Exact | Sum _ _ => zero | _ => plus_minus_one end.
Definition perturb r h z := plus true (form_times true (Plain r) z) (Linear [(O, h)]).

Definition rounding_error k kind z :=
  match z with
  | Plain a => Plain (plain_error k kind a)
  | _ => perturb (relative kind) (absolute kind) z
  end.

Definition with_roundings k kind z :=
  match z with
  | Plain a => Plain (rounded_range k a)
  | _ => perturb (sum true one (times true (u_interval k) (relative kind)))
                 (times true (u_interval k) (absolute kind)) z
  end.
